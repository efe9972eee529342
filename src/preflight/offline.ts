import path from 'node:path';
import { collecting } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { normalizePath } from '../files/paths.js';
import { library } from '../libraries/library.js';
import { isMcpServer } from '../plan/providers.js';
import type { Requirement } from '../standard/requirement.js';
import type { Workspace } from '../workspace/workspace.js';
import { met, needsLive, unmet, unsettled, type Answer } from './answer.js';
import { isThisPlatform } from './platforms.js';
import type { Need } from './resolve.js';
import { expandVariables, variableValue } from './variables.js';

export const isPath = (command: string): boolean => /[\\/]/.test(command);

/** Where a program is: on the PATH or, if the name is a path, from the project's root. */
export function findExecutable(root: string, name: string): string | undefined {
  const command = expandVariables(name, root);
  return (
    library('programs').which.sync(isPath(command) ? path.resolve(root, command) : command, { nothrow: true }) ??
    undefined
  );
}

const CHECKS: Readonly<Record<Requirement['type'], (workspace: Workspace, need: Need) => Answer>> = {
  executable({ disk }, need) {
    const { name, version } = need.resolved;
    if (findExecutable(disk.root, need.name))
      return version
        ? needsLive(`${name} is installed, and only running it tells whether it is ${version}.`)
        : met('Found', `${name} is installed.`);
    if (isPath(name))
      return unmet('NotFound', `${name} is not an executable file.`, `Create ${name} and make it executable.`);
    return unmet(
      'NotFound',
      `${name} is not on the PATH.`,
      `Install ${name}${version ? ` ${version}` : ''}, or add its folder to the PATH.`,
    );
  },
  env: (_workspace, { name }) =>
    variableValue(name)
      ? met('Set', `${name} is set.`)
      : unmet('NotSet', `${name} is not set, or is empty.`, `Set ${name} in the environment.`),
  file({ disk }, { name }) {
    const file = normalizePath(name);
    const exists = collecting([], () => disk.isFile(file) || disk.isFolder(file));
    if (exists === undefined)
      return unsettled(
        'NotInProject',
        `${name} leads to a place that huoban does not read.`,
        'Keep it inside the project.',
      );
    return exists
      ? met('Found', `${name} exists.`)
      : unmet('NotFound', `${name} does not exist.`, `Create ${name} in the project.`);
  },
  platform: (_workspace, { name }) =>
    isThisPlatform(name)
      ? met('Matches', `This machine is ${name}.`)
      : unmet(
          'OtherPlatform',
          `This machine is ${process.platform}-${process.arch}, not ${name}.`,
          `Use a machine that is ${name}.`,
        ),
  mcpServer: (_workspace, { name }) => needsLive(`Only a handshake tells whether the server ${name} answers.`),
};

/** What the objects settle by themselves, the same on every machine. */
function fromObjects(workspace: Workspace, { resolved, name }: Need): Answer | undefined {
  if (resolved.reviewStatus === 'pending') {
    const fix = `In ${listOf(resolved.requestedBy)}, set its reviewStatus to approved or rejected.`;
    return unsettled('ReviewPending', `The need for ${resolved.name} was inferred, and nobody has reviewed it.`, fix);
  }
  const server = workspace.get('Adapter', name);
  if (resolved.type !== 'mcpServer' || (server && isMcpServer(server))) return undefined;
  return unmet(
    'NoSuchServer',
    `There is no MCP Adapter named "${resolved.name}".`,
    'Add an Adapter of that name with `source.type: mcp`.',
  );
}

/** Starts no process and opens no socket. */
export const answerOffline = (workspace: Workspace, need: Need): Answer =>
  fromObjects(workspace, need) ?? CHECKS[need.resolved.type](workspace, need);

/** Does not look at the machine at all, so that evidence is the same everywhere. */
export const answerPortably = (workspace: Workspace, need: Need): Answer =>
  fromObjects(workspace, need) ??
  unsettled(
    'DependsOnMachine',
    `Whether ${need.resolved.id} is met depends on the machine.`,
    'Run `huoban preflight` there.',
  );
