import type { Assignment, Command, For, Redirect, Redirection, SyntaxNode } from 'unbash';
import { library } from '../../libraries/library.js';
import { listedFiles } from './find.js';
import { patchedFiles } from './patch.js';
import { settingsIn, valueOf, type Variables } from './variables.js';
import { isKnown, expandWord, programOf, textOfParts, UNKNOWN, type Expander } from './words.js';
import { unwrap, type Input } from './wrappers.js';

/** One program that a script starts. */
export interface SimpleCommand {
  words: string[];
  /** `own` needs an allow of its own; `covered` is part of another command; `never` cannot be allowed. */
  allow: 'own' | 'covered' | 'never';
  /** Its text, if that is only literal words with no wrapper or construct around them. Every host reads those alike. */
  plainText?: string;
  /** It runs another of the script's commands, whose words it repeats. */
  wraps?: boolean;
  /** The files that a wrapper reads itself. */
  ownFiles?: string[];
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
const MOST_ROUNDS = 64;
const LONGEST_VALUE = 4096;
// These variables change which program a command is, or make it run another.
const STEERING = /^(?:PATH|IFS|ENV|BASH_ENV|NODE_OPTIONS|PAGER|EDITOR|(?:LD|DYLD|GIT)_\w+)\+?=/;
const PLAIN_WORDS = /^(?:[^'"\\$`*?~{}[\]#^]|'[^']*'|"[^"\\$`]*")+$/;
const DESCRIPTOR = /^\d*-?$/;
const DEVICE = /^\/dev\/(?:null|std(?:in|out|err)|tty|fd\/[^/]+)$/;
const NEVER_ALLOWED: SimpleCommand = { words: [], allow: 'never' };
const UNDECIDED: SimpleCommand = { words: [UNKNOWN], allow: 'never' };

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

function addCommand(words: string[], setting: Setting, input: Input = {}, plainText?: string): void {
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
    wraps: !!wrapped?.inner.length,
    ownFiles: wrapped?.files,
  });
  if (programOf(words[0]) === 'apply_patch')
    for (const { path } of patchedFiles(words[1] ?? input.text ?? '')) parts.push({ path, writes: true });
  const inside: Setting = { parts, wrappers: wrappers + 1, allow: isTransparent ? allow : 'covered' };
  for (const inner of wrapped?.inner ?? []) {
    if (typeof inner === 'string') addScript(inner, inside);
    else addCommand(inner, inside, { files: input.files });
  }
}

/** One script as it is read. */
interface Reading extends Setting {
  source: string;
  variables: Variables;
  expand: Expander;
  settings: (variable: string) => number;
  /** How many times the body of a loop has been read. */
  rounds: number;
}

/** Where a node is in its script. */
interface Place {
  depth: number;
  /** Only lists and pipes are around it. */
  isPlain: boolean;
  /** What a `find` pipes into it. */
  files?: string[];
}

function inputOf(redirection: Redirection, expand: Expander): string | undefined {
  if (redirection.type === 'HereString') return redirection.target && expandWord(redirection.target, expand).join(' ');
  if (redirection.type !== 'HereDoc') return undefined;
  return redirection.body.parts ? textOfParts(redirection.body.parts, expand) : redirection.body.text;
}

const wordsOf = ({ name, args }: Command, expand: Expander): string[] =>
  name ? [name, ...args].flatMap((word) => (word.type === 'Word' ? expandWord(word, expand) : word.text)) : [];

function assign({ name, value, text }: Assignment, { variables, settings, expand }: Reading): void {
  if (value.type !== 'Word' || !text.startsWith(`${name}=`) || settings(name) !== 1) return;
  const known = value.parts ? textOfParts(value.parts, expand) : value.value;
  variables.set(name, known.length > LONGEST_VALUE ? UNKNOWN : known);
}

function addCommandNode(node: Command, reading: Reading, { isPlain, files }: Place): void {
  const { name, args, prefix, redirects } = node;
  if (prefix.some((word) => word.type === 'Assignment' && STEERING.test(word.text))) reading.parts.push(NEVER_ALLOWED);
  const words = wordsOf(node, reading.expand);
  const text = redirects.map((each) => inputOf(each, reading.expand)).findLast((input) => input !== undefined);
  const written = isPlain && prefix.length + redirects.length === 0 ? reading.source.slice(node.pos, node.end) : '';
  addCommand(words, reading, { text, files }, PLAIN_WORDS.test(written) ? written : undefined);
  for (const word of name ? args : prefix) if (word.type === 'Assignment') assign(word, reading);
}

function addRedirect({ operator, target }: Redirect, { parts, expand }: Reading): void {
  if (!target) return;
  const [path = ''] = expandWord(target, expand);
  const isStream = (operator.endsWith('&') ? DESCRIPTOR : DEVICE).test(path);
  if (!isStream) parts.push({ path, writes: operator !== '<' });
}

/** A loop's body is read once for each word of its list. */
function addLoop({ name, wordlist = [], body }: For, reading: Reading, inside: Place): void {
  const { variables, expand } = reading;
  for (const word of wordlist) visit(word, reading, inside);
  const values = reading.settings(name.value) === 0 ? wordlist.flatMap((word) => expandWord(word, expand)) : [];
  for (const value of values.length > 0 ? values : [UNKNOWN]) {
    const isLast = ++reading.rounds > MOST_ROUNDS;
    variables.set(name.value, isLast ? UNKNOWN : value);
    visit(body, reading, inside);
    if (isLast) break;
  }
  variables.delete(name.value);
}

function visit(node: SyntaxNode, reading: Reading, place: Place): void {
  if (place.depth > MOST_DEPTH) return void reading.parts.push(UNDECIDED);
  if (node.type === 'Script' && node.errors?.length) reading.parts.push(UNDECIDED);
  if (node.type === 'Command') addCommandNode(node, reading, place);
  if (node.type === 'Redirect') addRedirect(node, reading);
  const inside: Place = { depth: place.depth + 1, isPlain: place.isPlain && isList(node) };
  if (node.type === 'For') return addLoop(node, reading, inside);
  library('shell').forEachChild(node, (child) => {
    visit(child, reading, inside);
    if (node.type === 'Pipeline')
      inside.files = child.type === 'Command' ? listedFiles(wordsOf(child, reading.expand), inside.files) : undefined;
  });
}

function addScript(text: string, setting: Setting): void {
  // A value that is pasted into a script can hold any command.
  if (!isKnown(text) || setting.wrappers > MOST_WRAPPERS) setting.parts.push(UNDECIDED);
  if (setting.wrappers > MOST_WRAPPERS) return;
  const source = text.replaceAll(UNKNOWN, '${_}').replaceAll('\r\n', '\n');
  const variables: Variables = new Map();
  let isWorkedOut = false;
  const expand: Expander = (part) => {
    const value = valueOf(part, variables);
    isWorkedOut ||= value !== UNKNOWN;
    return value;
  };
  const reading = { ...setting, source, variables, expand, settings: settingsIn(source), rounds: 0 };
  visit(library('shell').parse(source), reading, { depth: 0, isPlain: setting.wrappers === 0 });
  // A value that huoban works out can restrict a script, and never allows one.
  if (isWorkedOut) setting.parts.push(NEVER_ALLOWED);
}

/** Every command that a script, or a list of words, would run, and every file that it redirects. */
export function scriptParts(command: string | readonly string[]): ScriptPart[] {
  const setting: Setting = { parts: [], wrappers: 0, allow: 'own' };
  if (typeof command === 'string') addScript(command, setting);
  else addCommand([...command], setting);
  return setting.parts;
}
