import path from 'node:path';
import { baseName } from '../files/paths.js';
import { mayBeCatalogued } from './catalogue.js';
import { filesOf, using, type Access } from './shell/files.js';
import { parseInvocation, type Invocation } from './shell/options.js';
import { scriptParts, type SimpleCommand } from './shell/script.js';
import { isKnown, joinCommand, UNKNOWN } from './shell/words.js';

/** Something that an agent wants to do. */
export type Action =
  /** A shell script, or the words of one program that no shell reads. */
  | { type: 'command'; command: string | readonly string[] }
  | { type: 'read' | 'write' | 'delete'; path: string }
  /** A domain or a URL. */
  | { type: 'fetch'; domain: string }
  /** An MCP tool, as `server/tool`. */
  | { type: 'tool'; tool: string };

/** Absolute paths. */
export interface Folders {
  root: string;
  /** Where relative paths start. The default is `root`. */
  cwd?: string;
  home?: string;
}

/** One thing that an action does. A command gives a step for itself, and one for each file and domain that it names. */
export interface Step {
  /** For people. */
  text: string;
  /** The side effect that it has whatever the catalogue says. */
  sideEffect?: Access | 'executeCommand' | 'networkAccess';
  command?: SimpleCommand & { invocation: Invocation };
  /** Absolute, with `/`. */
  path?: string;
  domain?: string;
  tool?: string;
  isRedirection?: true;
  /** The action names a symlink that leads to this file. */
  isBehindLink?: true;
  /** The file is only mentioned in a script that reads one by a name which is not known yet. */
  isGuess?: true;
  allow: SimpleCommand['allow'];
}

/** No system opens a longer path. */
const LONGEST_PATH = 4096;
const ACCESS = { read: 'readFile', write: 'writeFile', delete: 'deleteFile' } as const;

export const withSlashes = (file: string): string => file.replaceAll(path.sep, '/');

function absolute(typed: string, { root, cwd = root, home }: Folders): string {
  if (typed.startsWith(UNKNOWN)) return typed;
  // Git Bash spells `C:\` as `/c/`.
  const native = path.sep === '/' ? typed : typed.replace(/^\/([a-z])\//i, '$1:/');
  return withSlashes(path.resolve(cwd, home && /^~(?:\/|$)/.test(typed) ? home + typed.slice(1) : native));
}

/** The host name in a URL or a bare domain. */
export function domainOf(text: string): string {
  const url = text.includes('://') ? text : `https://${text}`;
  if (!isKnown(/^[^/]*\/\/[^/?#]*/.exec(url)?.[0] ?? url)) return UNKNOWN;
  return (URL.canParse(url) ? new URL(url).hostname : text).toLowerCase().replace(/\.$/, '');
}

function domainsOf({ program, operands, options }: Invocation): string[] {
  const isClient = /^(?:curl|wget|ssh|sftp|nc)$/.test(program);
  if (program === 'echo' || program === 'printf' || program === 'grep' || program === 'rg') return [];
  const urls = [...options].flatMap((option) => /^--(?:url|registry)=(.*)/s.exec(option)?.[1] ?? []);
  const named = operands.flatMap(({ text }) => {
    if (/^[a-z][a-z\d+]*:\/\//i.test(text)) return text;
    const remote = /^[\w.-]+@([\w.-]+):/.exec(text)?.[1];
    return remote ?? (isClient && (text.startsWith(UNKNOWN) || /^[\w@-]+\.[\w.-]+(?:[:/]|$)/.test(text)) ? text : []);
  });
  return [...urls, ...named].map(domainOf);
}

function commandSteps(part: SimpleCommand, folders: Folders, script: string | readonly string[]): Step[] {
  const command = { ...part, invocation: parseInvocation(part.words) };
  const text = part.words.some((word) => word !== UNKNOWN) ? joinCommand(part.words) : [script].flat().join(' ');
  const own: Step = { text, sideEffect: 'executeCommand', command, allow: part.allow };
  const named = { text, command, allow: 'covered' } as const;
  const files = (part.wraps ? using('readFile', part.ownFiles ?? []) : filesOf(command.invocation))
    .filter((file) => file.path !== '' && (file.isCertain || isKnown(file.path)))
    .map((file): Step => ({ ...named, sideEffect: file.access, path: absolute(file.path, folders) }))
    .filter((step) => step.path!.length <= LONGEST_PATH);
  const domains = (part.wraps ? [] : domainsOf(command.invocation)).map((domain): Step => ({
    ...named,
    sideEffect: 'networkAccess',
    domain,
  }));
  return [own, ...files, ...domains];
}

const MOST_FOLDERS = 4;

function scriptSteps(script: string | readonly string[], start: Folders): Step[] {
  // A `cd` may fail or be in a subshell, so a later path is tried from each folder that the script has been in.
  let visited = [start];
  return scriptParts(script).flatMap((part): Step[] => {
    if ('path' in part) {
      const text = `${part.writes ? '>' : '<'} ${joinCommand([part.path])}`;
      const [sideEffect, allow] = part.writes ? (['writeFile', 'own'] as const) : (['readFile', 'covered'] as const);
      return visited.map((folders) => ({
        text,
        sideEffect,
        path: absolute(part.path, folders),
        allow,
        isRedirection: true,
      }));
    }
    const steps = visited.flatMap((folders, at) => commandSteps(part, folders, script).slice(at > 0 ? 1 : 0));
    const target = /^(?:cd|pushd)$/.test(part.words[0] ?? '') && (part.words.length > 1 ? part.words.at(-1)! : '~');
    const cwd = target && isKnown(target) && absolute(target, visited.at(-1)!);
    if (cwd && cwd.length <= LONGEST_PATH)
      visited = [start, ...visited.slice(1).slice(-MOST_FOLDERS), { ...start, cwd }];
    return steps;
  });
}

/** Whether nothing of a file's own name is known. */
export const isNameless = (file: string): boolean => baseName(file) === UNKNOWN;

/** In `f=.env; cat "$f"`, the file that is read may be a secret one that the script mentions. */
function withMentionedFiles(steps: Step[], script: string | readonly string[], folders: Folders): Step[] {
  const reading = steps.find((step) => step.sideEffect === 'readFile' && isNameless(step.path!));
  if (!reading) return steps;
  const words = new Set(
    [script]
      .flat()
      .join(' ')
      .match(/[^\s;&|=()<>'"`]+/g),
  );
  const guess = (word: string): Step => ({ ...reading, path: absolute(word, folders), isGuess: true });
  return [...steps, ...mayBeCatalogued([...words]).map(guess)];
}

export function stepsOf(action: Action, folders: Folders): Step[] {
  if (action.type === 'command')
    return withMentionedFiles(scriptSteps(action.command, folders), action.command, folders);
  if (action.type === 'tool') return [{ text: action.tool, tool: action.tool, allow: 'own' }];
  if (action.type === 'fetch') {
    const domain = domainOf(action.domain);
    return [{ text: domain, sideEffect: 'networkAccess', domain, allow: 'own' }];
  }
  const text = `${action.type} ${action.path}`;
  return [{ text, sideEffect: ACCESS[action.type], path: absolute(action.path, folders), allow: 'own' }];
}
