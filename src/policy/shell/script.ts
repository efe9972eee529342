import type { Command, Redirection, SyntaxNode } from 'unbash';
import { library } from '../../libraries/library.js';
import { patchedFiles } from './patch.js';
import { isKnown, expandWord, programOf, textOfParts, UNKNOWN } from './words.js';
import { unwrap } from './wrappers.js';

/** One program that a script starts. */
export interface SimpleCommand {
  words: string[];
  /** `own` needs an allow of its own; `covered` is part of another command; `never` cannot be allowed. */
  allow: 'own' | 'covered' | 'never';
  /** Its text, if that is only literal words with no wrapper or construct around them. Every host reads those alike. */
  plainText?: string;
  /** It runs another of the script's commands, whose words it repeats. */
  wraps: boolean;
  /** A wrapper runs it. */
  isWrapped?: boolean;
}

export interface Redirected {
  path: string;
  writes: boolean;
}

/** What a script does, in the order written. */
export type ScriptPart = SimpleCommand | Redirected;

const MOST_WRAPPERS = 16;
const MOST_DEPTH = 400;
// These variables change which program a command is, or make it run another.
const STEERING = /^(?:PATH|IFS|ENV|BASH_ENV|NODE_OPTIONS|PAGER|EDITOR|(?:LD|DYLD|GIT)_\w+)\+?=/;
const PLAIN_WORDS = /^(?:[^'"\\$`*?~{}[\]#^]|'[^']*'|"[^"\\$`]*")+$/;
const UNDECIDED: SimpleCommand = { words: [UNKNOWN], allow: 'never', wraps: false };

const isList = (node: SyntaxNode): boolean =>
  node.type === 'Script' ||
  node.type === 'AndOr' ||
  (node.type === 'Statement' && !node.background) ||
  (node.type === 'Pipeline' && node.prefixes.length === 0);

interface Setting {
  parts: ScriptPart[];
  wrappers: number;
  allow: SimpleCommand['allow'];
}

function addCommand(words: string[], setting: Setting, plainText?: string, input?: string): void {
  if (words.length === 0) return;
  const { parts, wrappers, allow } = setting;
  if (wrappers > MOST_WRAPPERS || /[*?]|\[.*\]/s.test(programOf(words[0]))) return void parts.push(UNDECIDED);
  const wrapped = unwrap(words, input);
  const isTransparent = wrapped?.transparent && !words[0]!.includes('/');
  const steers = wrapped?.assignments?.some((word) => STEERING.test(word));
  parts.push({
    words,
    allow: steers ? 'never' : isTransparent && allow === 'own' ? 'covered' : allow,
    plainText,
    isWrapped: wrappers > 0,
    wraps: wrapped !== undefined && wrapped.inner.length > 0,
  });
  if (programOf(words[0]) === 'apply_patch')
    for (const { path } of patchedFiles(words[1] ?? input ?? '')) parts.push({ path, writes: true });
  const inside: Setting = { parts, wrappers: wrappers + 1, allow: isTransparent ? allow : 'covered' };
  for (const inner of wrapped?.inner ?? []) {
    if (typeof inner === 'string') addScript(inner, inside);
    else addCommand(inner, inside);
  }
}

function inputOf(redirection: Redirection): string | undefined {
  if (redirection.type === 'HereString') return redirection.target && expandWord(redirection.target).join(' ');
  if (redirection.type !== 'HereDoc') return undefined;
  return redirection.body.parts ? textOfParts(redirection.body.parts) : redirection.body.text;
}

function addCommandNode({ name, args, prefix, redirects }: Command, setting: Setting, text?: string): void {
  if (prefix.some((word) => word.type === 'Assignment' && STEERING.test(word.text)))
    setting.parts.push({ words: [], allow: 'never', wraps: false });
  if (!name) return;
  const words = [name, ...args].flatMap((word) => (word.type === 'Word' ? expandWord(word) : word.text));
  const input = redirects.map(inputOf).findLast((text) => text !== undefined);
  const isPlain = prefix.length + redirects.length === 0 && PLAIN_WORDS.test(text ?? '');
  addCommand(words, setting, isPlain ? text : undefined, input);
}

function addScript(text: string, setting: Setting): void {
  // A value that is pasted into a script can hold any command.
  if (!isKnown(text) || setting.wrappers > MOST_WRAPPERS) setting.parts.push(UNDECIDED);
  if (setting.wrappers > MOST_WRAPPERS) return;
  const { parse, forEachChild } = library('shell');
  const source = text.replaceAll(UNKNOWN, '${_}').replaceAll('\r\n', '\n');
  const visit = (node: SyntaxNode, depth: number, isPlain: boolean): void => {
    if (depth > MOST_DEPTH) return void setting.parts.push(UNDECIDED);
    if (node.type === 'Script' && node.errors?.length) setting.parts.push(UNDECIDED);
    if (node.type === 'Command') addCommandNode(node, setting, isPlain ? source.slice(node.pos, node.end) : undefined);
    if (node.type === 'Redirect' && node.target) {
      const [path = ''] = expandWord(node.target);
      const isStream = node.operator.endsWith('&') ? /^\d*-?$/.test(path) : /^\/dev\/(?:null|std|tty|fd\/)/.test(path);
      if (!isStream) setting.parts.push({ path, writes: node.operator !== '<' });
    }
    forEachChild(node, (child) => visit(child, depth + 1, isPlain && isList(node)));
  };
  visit(parse(source), 0, setting.wrappers === 0);
}

/** Every command that a script, or a list of words, would run, and every file that it redirects. */
export function scriptParts(command: string | readonly string[]): ScriptPart[] {
  const setting: Setting = { parts: [], wrappers: 0, allow: 'own' };
  if (typeof command === 'string') addScript(command, setting);
  else addCommand([...command], setting);
  return setting.parts;
}
