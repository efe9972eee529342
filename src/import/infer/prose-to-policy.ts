import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { countOf } from '../../diagnostics/wording.js';
import { baseName } from '../../files/paths.js';
import { API_VERSION, condition, IMPORTED_FROM } from '../../standard/envelope.js';
import { unique } from '../../standard/json.js';
import type { Policy, PolicyRule, RuleMatch } from '../../standard/kinds/policy.js';
import { toName } from '../../standard/objects.js';
import { codeSpans, passagesOf } from './markdown-lines.js';
import { cued, FILE_CUES, isCommandLine, SIDE_EFFECT_CUES } from './vocabulary.js';

const FORBIDS =
  /\b(?:never|do not|don['’]ts?|(?:must|should|shall|may)(?: not|n['’]t)|under no circumstances)\b(?! (?:forget|hesitate|need|have to))|^(?:no|avoid)\b|^[❌🚫]|禁止|严禁|不要(?!忘)|不得|不允许|不准|切勿|请勿/iu;
const IS_FORBIDDEN = /\b(?:forbidden|prohibited|banned|not allowed)\b/i;
const ASKS =
  /\b(?:ask|confirm|check with)\b[^.]{0,40}\b(?:before|first)\b|\bwithout\b[^.]{0,40}\b(?:ask|approv|permission|confirm|consent)|\b(?:requires?|needs?) (?:\w+ )?approval|\bunless\b|未经|前.{0,8}(?:询问|确认|批准)/i;
// What follows one of these is the advice, not the thing that is forbidden.
const ALTERNATIVE =
  /[;；]| [—–-]+ |[,，:：(]\s?(?:use|run|prefer|always|but|请|改用|使用|应|必须)|\b(?:instead|without|unless)\b/i;
// After a prohibition, these lead to what is required: "Never push before `npm test` passes".
const PROVISO = /\b(?:until|before|after|if|when|while|except|other than|skip|omit|bypass|ignore)\b|跳过|除非/i;
const SENTENCE_END = /(?<=[.!?])\s+(?=[A-Z*])|(?<=[。！？])/;

interface Prohibition {
  sentence: string;
  /** The words that say what is forbidden. */
  clause: string;
  effect: PolicyRule['effect'];
}

function upTo(text: string, end: RegExp): string {
  const withoutCode = text.replace(/`[^`]+`/g, (code) => '_'.repeat(code.length));
  return text.slice(0, end.exec(withoutCode)?.index);
}

function clauseAt(sentence: string, { 0: cue, index }: RegExpExecArray): string {
  // In Chinese the object may come before the verb.
  const start = /[\u4e00-\u9fff]/.test(cue) ? sentence.lastIndexOf('，', index) + 1 : index + cue.length;
  return upTo(sentence.slice(start).replace(/^[:：,]/, ''), PROVISO);
}

function prohibitionIn(sentence: string, heading: string): Prohibition[] {
  const cue = FORBIDS.exec(sentence);
  const asks = ASKS.test(sentence) || ASKS.test(heading);
  const isListed = heading !== '' && !/^[✅✔✓]/.test(sentence);
  const isImplied = IS_FORBIDDEN.test(sentence) || isListed || (asks && !/\bunless\b|\bwithout\b/i.test(sentence));
  if (!cue && !isImplied) return [];
  const stated = cue ? clauseAt(sentence, cue) : isListed && !asks ? upTo(sentence, PROVISO) : sentence;
  return [{ sentence, clause: upTo(stated, ALTERNATIVE), effect: asks ? 'requireApproval' : 'deny' }];
}

/** A list under a heading or lead-in such as "Never:" forbids each of its items. */
function prohibitionsIn(text: string): Prohibition[] {
  let heading = '';
  return passagesOf(text).flatMap(({ type, text: marked }) => {
    if (type === 'code') return [];
    const plain = marked.replace(/`[^`]+`|\*\*/g, (piece) => (piece === '**' ? '' : piece));
    if (type === 'heading' || (type === 'prose' && /[:：]$/.test(plain) && !plain.includes('`'))) {
      const forbids = [FORBIDS, IS_FORBIDDEN, ASKS].some((cue) => cue.test(plain)) && !/\bdo['’]?s\b/i.test(plain);
      heading = forbids ? plain : '';
      return [];
    }
    return plain
      .split(SENTENCE_END)
      .flatMap((sentence, index) => prohibitionIn(sentence, type === 'item' && index === 0 ? heading : ''));
  });
}

const isPathLike = (code: string): boolean => /^[^\s()<>=]+$/.test(code) && /\/|^\.\w|\w\.\w{1,5}$|^\*\./.test(code);

// Outside backticks, only what no ordinary word looks like: `src/generated/`, `.env` or `package-lock.json`.
const BARE_PATH =
  /(?<![\w./*-])(?:[\w.*-]+\/)*(?:[\w.*-]+\/|\.env|[\w*-]+\.(?:json|ya?ml|toml|lock|md|sql))(?![\w/*-])/g;

function matchesFor(clause: string): RuleMatch[] {
  const spans = codeSpans(clause);
  const words = clause.replace(/`[^`]+`/g, '_');
  const isRun = /\b(?:run|execute)\b|运行|执行/i.test(words);
  const bare = /\b(?:(?:git|npm|pnpm|yarn|docker|kubectl|terraform) [a-z]+|rm(?= -))(?: --?[a-zA-Z][\w-]*)*/.exec(
    words,
  )?.[0];
  const named = spans.filter((code) => isCommandLine(code) || (isRun && /^[a-z][\w-]*(?: |$)/.test(code)));
  const commands = [...named, ...(bare && (isRun || bare.includes(' -')) ? [bare] : [])].map((code) =>
    code.replace(/ (?:[<[]|\.\.\.|…).*/, ''),
  );
  const quoted = spans.filter((code) => !named.includes(code) && isPathLike(code));
  const paths = [...quoted, ...(words.match(BARE_PATH) ?? [])].map((path) => path.replace(/\/$/, '/**'));
  const fileEffects = cued(FILE_CUES, words.replace(BARE_PATH, '_'));
  const matches: RuleMatch[] = [
    ...(commands.length > 0 ? [{ commands: unique(commands) }] : []),
    ...(paths.length > 0 && fileEffects.length > 0 ? [{ sideEffects: fileEffects, paths: unique(paths) }] : []),
  ];
  const sideEffects = cued(SIDE_EFFECT_CUES, words);
  return matches.length === 0 && sideEffects.length > 0 ? [{ sideEffects }] : matches;
}

/** Proposes rules for the prohibitions in prose. They stand outside `spec`, so the Policy does nothing wherever it is saved. */
export function proseToPolicy(file: string, text: string): { objects: [Policy]; diagnostics: Diagnostic[] } {
  const distinct = new Map(prohibitionsIn(text).map((prohibition) => [prohibition.sentence, prohibition]));
  const read = [...distinct.values()].map((prohibition) => ({
    ...prohibition,
    matches: matchesFor(prohibition.clause),
  }));
  const proposedRules = read.flatMap(({ sentence, effect, matches }) =>
    matches.map((when): PolicyRule => ({ effect, when, reason: sentence })),
  );
  const unmatched = unique(read.filter(({ matches }) => matches.length === 0).map(({ sentence }) => sentence));
  const policy: Policy = {
    apiVersion: API_VERSION,
    kind: 'Policy',
    metadata: {
      name: `${toName(baseName(file).replace(/(?<=.)\.\w+$/, ''), 'prose')}-proposed`,
      labels: { [IMPORTED_FROM]: baseName(file) },
    },
    spec: { rules: [] },
    extensions: { 'huoban.dev': { proposedRules, ...(unmatched.length > 0 && { unmatched }) } },
    status: { conditions: [condition('ImportNeedsReview', true, 'RulesInferredFromProse')] },
  };
  const left = unmatched.length > 0 ? ` No rule fits ${countOf(unmatched.length, 'further prohibition')}.` : '';
  const message = `${countOf(proposedRules.length, 'rule')} proposed from ${file}; none is in force.${left}`;
  return { objects: [policy], diagnostics: [finding('policy-proposed', message, { file })] };
}
