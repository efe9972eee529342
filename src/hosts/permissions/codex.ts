import { collecting } from '../../diagnostics/diagnostic.js';
import { locator } from '../../files/text.js';
import { parseJson } from '../../formats/json.js';
import { isMap, type JsonMap } from '../../standard/json.js';
import { effectNamed, isPlainCommand, type FileDialect, type FoundRule, type WrittenRule } from './dialect.js';

const DECISIONS = { allow: 'allow', requireApproval: 'prompt', deny: 'forbidden' } as const;
const MOST_ALTERNATIVES = 256;
const TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S/g;

const listText = (words: readonly string[]): string => `[${words.map((word) => JSON.stringify(word)).join(', ')}]`;

interface Statement {
  offset: number;
  tokens: string[];
}

/** Rules files are Starlark. A statement ends where its outermost parenthesis closes. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [depth, isOpen] = [0, false];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith('#')) continue;
    if (!isOpen) statements.push({ offset: index, tokens: [] });
    statements.at(-1)!.tokens.push(token);
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    isOpen = token !== ')' || depth > 0;
  }
  return statements;
}

function asJson(token: string): string {
  if (token === '=') return ':';
  if (token.startsWith("'") && !token.includes('\\')) return JSON.stringify(token.slice(1, -1));
  return /^\w/.test(token) ? `"${token}"` : token;
}

/** The arguments of a `prefix_rule` call, if all are named and literal. */
function argumentsOf({ tokens }: Statement): JsonMap | undefined {
  const inner = tokens.slice(2, -1);
  const hasVariable = inner.some((token, at) => /^\w/.test(token) && inner[at + 1] !== '=');
  if (tokens[0] !== 'prefix_rule' || tokens[1] !== '(' || tokens.at(-1) !== ')' || hasVariable) return undefined;
  const value = collecting([], () => parseJson('', `{${inner.map(asJson).join('')}}`).value);
  return isMap(value) ? value : undefined;
}

/** A word of a pattern may be a list of alternatives. */
function prefixesOf(pattern: unknown): string[][] {
  let prefixes: string[][] = [[]];
  for (const word of Array.isArray(pattern) ? pattern : []) {
    const choices: unknown[] = [word].flat();
    if (!choices.every((choice) => typeof choice === 'string')) return [];
    if (prefixes.length * choices.length > MOST_ALTERNATIVES) return [];
    prefixes = prefixes.flatMap((prefix) => choices.map((choice) => [...prefix, choice]));
  }
  return prefixes.filter((prefix) => prefix.length > 0);
}

function read(file: string, content: string): FoundRule[] {
  const locate = locator(file, content);
  return statementsOf(content).flatMap((statement): FoundRule[] => {
    const at = locate(statement.offset);
    const { pattern, decision = 'allow', justification } = argumentsOf(statement) ?? {};
    const effect = effectNamed(DECISIONS, decision);
    const prefixes = prefixesOf(pattern);
    if (!effect || prefixes.length === 0) return [{ effect: 'deny', text: `${statement.tokens[0]}…`, at }];
    return prefixes.map((words) => {
      const value = words.join(' ');
      const isExact = isPlainCommand(value) && value.split(' ').length === words.length;
      const reason = typeof justification === 'string' ? justification : undefined;
      return {
        effect,
        text: listText(words),
        at,
        reason,
        problem: value.includes('*') ? 'has a `*`, which Codex takes as a literal character' : undefined,
        permission: isExact ? { effect, type: 'command', value } : undefined,
      };
    });
  });
}

function formatRule({ effect, text, reason }: WrittenRule): string {
  const oneLine = reason?.replace(/[^!-~\u00a1-\uffff]+/g, ' ').trim();
  const justification = oneLine ? `, justification=${JSON.stringify(oneLine)}` : '';
  return `prefix_rule(pattern=${text}, decision="${DECISIONS[effect]}"${justification})\n`;
}

export const codex: FileDialect = {
  file: '.codex/rules/huoban.rules',
  suffix: '.rules',
  spell: ({ type, value }) => (type === 'command' && isPlainCommand(value) ? [listText(value.split(' '))] : []),
  read,
  scope: (text) => (text.startsWith('[') ? text.slice(0, -1) : ''),
  format: (rules) => rules.map(formatRule).join(''),
  runsUnlisted: true,
  allowRisk: 'runs an allowed command outside its sandbox',
};
