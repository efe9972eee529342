import type { CodeTable } from '../code-entry.js';

export const fileCodes = {
  usage: {
    severity: 'error',
    failure: true,
    meaning: 'The command was called with words or options that it does not take.',
    hint: 'Run `huoban --help`.',
  },
  'no-workspace': {
    severity: 'error',
    failure: true,
    meaning: 'The command needs a workspace, and no `.huoban` folder is here or above.',
    hint: 'Run `huoban init` at the root of the project.',
  },
  'io-error': {
    severity: 'error',
    failure: true,
    meaning: 'A file could not be read or written. A write that fails is undone, so no file is partial.',
    hint: 'Check the path, its permissions and the free space, then run the command again.',
  },
  'internal-error': {
    severity: 'error',
    failure: true,
    meaning: 'huoban met a fault of its own. Any write that it had begun was undone.',
    hint: 'Run the command with HUOBAN_DEBUG=1, and report the stack trace.',
  },
  'workspace-busy': {
    severity: 'error',
    failure: true,
    meaning: 'Another huoban process has been writing to this workspace for longer than the command waits.',
    hint: 'Run the command again when the other one has finished.',
  },
  'unsafe-path': {
    severity: 'error',
    meaning:
      'A path or symlink leads out of the project, into `.git` or into a nested repository, or cannot exist on every operating system.',
    hint: 'Use a relative path that stays inside the project.',
  },
  'not-utf8': {
    severity: 'error',
    meaning: 'A text file is not UTF-8. A byte order mark is allowed; other encodings are not guessed at.',
    hint: 'Save the file as UTF-8.',
  },
  'limit-exceeded': {
    severity: 'error',
    meaning: 'An input is larger, deeper or more numerous than one of the stated limits.',
    hint: 'Split the input into smaller parts.',
  },
  'syntax-error': {
    severity: 'error',
    meaning: 'A file is not well-formed YAML, JSON or TOML. Nothing is read from it or written to it.',
    hint: 'Fix the syntax at this position.',
  },
} satisfies CodeTable;
