import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { baseName, parentOf, pathProblem } from '../../files/paths.js';
import { readMarkdown } from '../../formats/front-matter.js';
import { toList } from '../../formats/lists.js';
import { API_VERSION, condition, IMPORTED_FROM } from '../../standard/envelope.js';
import { groupBy, unique, type JsonMap } from '../../standard/json.js';
import type { Adapter, AdapterSource } from '../../standard/kinds/adapter.js';
import { toName } from '../../standard/objects.js';
import type { Requirement } from '../../standard/requirement.js';
import { SIDE_EFFECTS, type SideEffect } from '../../standard/side-effects.js';
import { readScripts, scriptsIn } from './commands.js';
import { passagesOf } from './markdown-lines.js';
import { CAPABILITY_CUES, cued, FILE_CUES, SIDE_EFFECT_CUES } from './vocabulary.js';

const TOOL_CUES = [
  ['readFile', /\b(?:Read|Grep|Glob)\b/],
  ['writeFile', /\b(?:Write|(?:Multi|Notebook)?Edit)\b/],
  ['executeCommand', /\bBash\b/],
  ['networkAccess', /\bWeb(?:Fetch|Search)\b/],
] as const;

const NEED_CUES = [
  ['executeCommand', /^executable /m],
  ['accessSecret', /^env .*_(?:KEY|TOKEN|SECRET|PASSWORD)$/m],
] as const;

const SET_BY_HOSTS = /^(?:HOME|PATH|PWD|USER|SHELL|TMPDIR|RANDOM|IFS|ARGUMENTS|BASH_\w+|CLAUDE_\w+)$/;

const captures = (text: string, pattern: RegExp): string[] =>
  unique([...text.matchAll(pattern)].map(([, name]) => name!));

/** Variables that scripts read and do not set, and names that look like credentials anywhere. */
function variablesIn(text: string, scripts: string): string[] {
  const assigned = new Set(captures(scripts, /(?<!export )\b([A-Z][A-Z\d_]+)(?:=| in )/g));
  const read = captures(scripts, /\$\{?([A-Z][A-Z\d_]+)\b(?!:?-)/g);
  const credentials = captures(text, /\b([A-Z][A-Z\d_]{0,60}_(?:KEY|TOKEN|SECRET|PASSWORD))\b/g);
  return unique([...read, ...credentials]).filter(
    (name) => !assigned.has(name) && !SET_BY_HOSTS.test(name) && !name.startsWith('YOUR_'),
  );
}

const inferred = (type: Requirement['type'], names: string[], reason: string): Requirement[] =>
  names.map((name) => ({ type, name, reason, origin: 'inferred', reviewStatus: 'pending' }));

/** Many published skills list `requires.bins`, `requires.env` and `os` in `metadata`, under a tool's name or as JSON text. */
function statedIn(metadata: unknown = ''): Requirement[] {
  const json = typeof metadata === 'string' ? metadata : JSON.stringify(metadata);
  const listed = (key: string): string[] =>
    toList(new RegExp(String.raw`${key}":\s?\[([^[\]]*)\]`).exec(json)?.[1]).filter((name) =>
      /^\w[\w.+-]*$/.test(name),
    );
  const [reason, requires, systems] = ["The skill's metadata lists it.", '"requires":[^}]{0,500}?"', listed('"os')];
  return [
    ...inferred('executable', listed(`${requires}bins`), reason),
    ...inferred('env', listed(`${requires}env`), reason),
    ...inferred('platform', systems.length > 0 ? [systems.join(', ')] : [], reason),
  ];
}

function inferUse(text: string, fields: JsonMap): { declared: SideEffect[]; requirements: Requirement[] } {
  const tools = textField(fields, 'allowed-tools', 'tools');
  const passages = passagesOf(text);
  const scripts = [...scriptsIn(passages), ...captures(tools, /\bBash\(([\w -]+)/g)];
  const { programs, sideEffects } = readScripts(scripts);
  const mentioned = [
    ...statedIn(fields.metadata),
    ...inferred('executable', programs, 'The skill shows a command that runs it.'),
    ...inferred('env', variablesIn(text, scripts.join('\n')), 'The skill mentions it.'),
    ...inferred('mcpServer', captures(text, /\bmcp__([\w-]{1,64}?)__/g), 'The skill names one of its tools.'),
  ];
  const requirements = [...groupBy(mentioned, ({ type, name }) => `${type} ${name}`).values()].map(([first]) => first);
  const prose = passages.filter(({ type }) => type !== 'code').map((passage) => passage.text);
  const aboutFiles = prose.filter((line) =>
    /\b(?:files?|folders?|director|codebase|repo)|\w\.[a-z]{2,4}\b|文件|代码/i.test(line),
  );
  const found = new Set<SideEffect>([
    ...sideEffects,
    ...cued(TOOL_CUES, tools),
    ...cued(SIDE_EFFECT_CUES, prose.join('\n')),
    ...cued(FILE_CUES, aboutFiles.join('\n')).filter((effect) => effect !== 'deleteFile'),
    ...cued(NEED_CUES, requirements.map(({ type, name }) => `${type} ${name}`).join('\n')),
    // Prose can never show that it does nothing else.
    'unknown',
  ]);
  return { declared: SIDE_EFFECTS.filter((effect) => found.has(effect)), requirements };
}

/** A skill that fits none of the standard's capabilities gets one of its own, if its name can be spelt as one. */
function inferCapabilities(name: string, summary: string): string[] {
  const known = cued(CAPABILITY_CUES, summary);
  const own = name.replace(/[-_]+(.?)/g, (_dash, letter: string) => letter.toUpperCase());
  return known.length === 0 && /^[a-z][A-Za-z\d]*$/.test(own) ? [`skills.local/${own}`] : known;
}

function sourceType(file: string): AdapterSource['type'] {
  if (baseName(file).toUpperCase() === 'SKILL.MD') return 'skillMd';
  if (/(?:^|\/)agents\//.test(file)) return 'agentMd';
  return /(?:^|\/)(?:commands?|prompts)\//.test(file) ? 'commandMd' : 'skillMd';
}

function textField(fields: JsonMap, ...keys: string[]): string {
  return keys
    .flatMap((key) => fields[key])
    .filter((value) => typeof value === 'string')
    .join(' ');
}

/** An Adapter for a skill's Markdown. All that it says beyond the source is a guess, and is marked for review. */
export function skillToAdapter(file: string, text: string): { objects: [Adapter]; diagnostics: Diagnostic[] } {
  const { fields, body } = readMarkdown(file, text);
  const stem =
    baseName(file).toUpperCase() === 'SKILL.MD' ? baseName(parentOf(file)) : baseName(file).replace(/\.\w+$/, '');
  const name = toName(textField(fields, 'name') || stem, 'skill');
  const { declared, requirements } = inferUse(text, fields);
  const capabilities = inferCapabilities(
    name,
    `${name.replaceAll('-', ' ')} ${textField(fields, 'description') || body.slice(0, 500)}`,
  );
  const adapter: Adapter = {
    apiVersion: API_VERSION,
    kind: 'Adapter',
    metadata: { name, labels: { [IMPORTED_FROM]: baseName(file) } },
    spec: {
      source: { type: sourceType(file), path: file },
      capabilities,
      sideEffects: { declared },
      ...(requirements.length > 0 && { requirements }),
    },
    status: {
      conditions: [
        condition('AdapterImported', true, 'ImportedFromSkillMd'),
        condition('ImportNeedsReview', true, 'CapabilityAndSideEffectsInferred'),
      ],
    },
  };
  const hint = `Correct them, remove "unknown" once the side effects are complete, and set each reviewStatus. Then run \`huoban trust Adapter/${name} --reviewer NAME\`.`;
  const diagnostics = [
    finding(
      'import-needs-review',
      `The capabilities, side effects and Requirements of Adapter/${name} are inferred.`,
      { file },
      hint,
    ),
  ];
  if (pathProblem(file)) {
    const outside = finding(
      'unsafe-path',
      `${file} is outside the project, where an Adapter cannot point.`,
      { file },
      "Copy the skill into the project, and correct the Adapter's source.path.",
    );
    diagnostics.push({ ...outside, severity: 'warning' });
  }
  return { objects: [adapter], diagnostics };
}
