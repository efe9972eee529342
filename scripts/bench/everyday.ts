import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { huoban, REPOSITORY, run, type Job } from './measure.js';
import { scratch, type Files } from './scratch.js';

/** The same work as a command and as an MCP tool. */
export const READERS = [
  { command: ['validate'], tool: 'validate', input: {} },
  { command: ['explain'], tool: 'explain', input: {} },
  { command: ['print', '--dry-run', 'work'], tool: 'dry_run', input: { target: 'work' } },
  { command: ['preflight', 'work', '--offline'], tool: 'preflight', input: { target: 'work' } },
  { command: ['run', 'next', 'current'], tool: 'run_next', input: { run: 'current' } },
];

/** A compiled workspace in which the Run `current` has started. */
export function inUse(files: Files): string {
  const folder = scratch(files);
  run(huoban(folder, 'compile'));
  run(huoban(folder, 'run', 'start', 'work', '--name', 'current'));
  return folder;
}

export function hook(cwd: string): Job {
  const call = {
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'git status && tool0 run' },
    cwd,
  };
  return { ...huoban(cwd, 'hook', 'claude'), input: JSON.stringify(call) };
}

/** A program that imports the library and calls one operation. */
export function libraryCall(cwd: string, operation: string, options: object = {}): Job {
  const library = pathToFileURL(path.join(REPOSITORY, 'dist/lib/index.js')).href;
  const program = `import { ${operation} } from '${library}'; process.exitCode = (await ${operation}(${JSON.stringify(options)})).ok ? 0 : 1;`;
  return { args: ['--input-type=module', '-e', program], cwd };
}
