import { expect, test } from 'vitest';
import { compile, importEdits, share } from '../../src/index.js';
import {
  adapter,
  adopted,
  compiled,
  expectRestored,
  json,
  lossesOf,
  SIX,
  sourcesIn,
  succeeds,
  valuesIn,
} from './support.js';

const CLAUDE = '.claude/settings.json';
const command = 'npx prettier --check .';
const hook = (source = {}) =>
  adapter('h', { type: 'hook', event: 'PostToolUse', matcher: 'Edit|Write', command, timeout: 20, ...source });
const runs = (...commands) => ({ hooks: commands.map((line) => ({ type: 'command', command: line })) });

test('a hook reaches each host once, with its command unchanged', () => {
  const repository = compiled(SIX, hook());
  const item = (matcher, timeout) => [{ matcher, hooks: [{ type: 'command', command, timeout }] }];
  expect(Object.keys(repository.hostFiles())).toEqual([CLAUDE, '.codex/hooks.json', '.gemini/settings.json']);
  expect(valuesIn(repository, CLAUDE).hooks).toEqual({ PostToolUse: item('Edit|Write', 20) });
  expect(valuesIn(repository, '.gemini/settings.json').hooks).toEqual({
    AfterTool: item('replace|write_file', 20_000),
  });
  expect(lossesOf(repository.outcome)).toEqual(['opencode loss-unsupported']);
});

test('without Claude Code, Copilot and Cursor get their own files', () => {
  const repository = compiled(['copilot', 'cursor'], hook());
  expect(valuesIn(repository, '.github/hooks/hooks.json')).toEqual({
    version: 1,
    hooks: { PostToolUse: [{ type: 'command', matcher: 'Edit|Write', command, timeoutSec: 20 }] },
  });
  expect(valuesIn(repository, '.cursor/hooks.json')).toEqual({
    version: 1,
    hooks: { postToolUse: [{ matcher: 'Write', command, timeout: 20 }] },
  });
});

test.each([
  [{ event: 'WorktreeCreate' }, 'loss-unsupported'],
  [{ command: '$CLAUDE_PROJECT_DIR/check.sh' }, 'loss-variable'],
])('%j is withheld from a host where it cannot work', (source, code) => {
  const { hostFiles, outcome } = compiled(['claude', 'codex'], hook(source));
  expect([Object.keys(hostFiles()), lossesOf(outcome)]).toEqual([[CLAUDE], [`codex ${code}`]]);
});

test("every host's hooks come back in their groups and order", () => {
  const repository = adopted({
    [CLAUDE]: json({
      hooks: { Stop: [runs('z', 'a'), { matcher: '', ...runs('b') }, runs('z')], WorktreeCreate: [runs('w')] },
    }),
    '.codex/hooks.json': json({ hooks: { Stop: [runs('b'), runs('a')] } }),
    '.gemini/settings.json': json({
      hooks: {
        BeforeModel: [{ sequential: true, hooks: [{ type: 'command', name: 'n', command: 'g', timeout: 1500 }] }],
      },
    }),
    '.cursor/hooks.json': json({ version: 1, hooks: { afterFileEdit: [{ command, failClosed: true }] } }),
    '.github/hooks/mine.json': json({
      version: 1,
      hooks: { preToolUse: [{ type: 'command', bash: 'p', powershell: 'p.ps1' }] },
    }),
  });
  expect(repository.outcome.diagnostics).toEqual([]);
  expectRestored(repository);
});

test('the guard is never adopted, and a prompt hook is named', () => {
  const repository = adopted({
    [CLAUDE]: json({
      hooks: { PreToolUse: [runs('huoban hook claude')], Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }] },
    }),
  });
  expect(sourcesIn(repository)).toEqual([]);
  expect(repository.outcome.diagnostics).toMatchObject([
    { code: 'not-adopted', message: expect.stringContaining('hooks.Stop') },
  ]);
});

test('a hook that Cursor has in two files is a duplicate', () => {
  const repository = adopted({
    [CLAUDE]: json({ hooks: { Stop: [runs('a')] } }),
    '.cursor/hooks.json': json({ version: 1, hooks: { stop: [{ command: 'a' }] } }),
  });
  expect(sourcesIn(repository)).toHaveLength(1);
  expect(lossesOf(compile(repository))).toEqual(['cursor loss-duplicate']);
});

test('share gives an adopted hook to another host', () => {
  const repository = adopted({ 'GEMINI.md': 'Hi\n', [CLAUDE]: json({ hooks: { Stop: [runs(command)] } }) });
  succeeds(share(repository));
  succeeds(compile(repository));
  expect(valuesIn(repository, '.gemini/settings.json').hooks).toEqual({ AfterAgent: [runs(command)] });
});

test('an edited hook goes back to its Adapter', () => {
  const repository = compiled(['claude', 'gemini'], hook());
  repository.edit('.gemini/settings.json', '--check', '--write');
  succeeds(importEdits(repository));
  succeeds(compile(repository));
  expect(sourcesIn(repository)).toEqual(['adapters/h.yaml']);
  expect(valuesIn(repository, CLAUDE).hooks.PostToolUse).toMatchObject([
    { matcher: 'Edit|Write', hooks: [{ command: 'npx prettier --write .' }] },
  ]);
});

test.each([[['a', 'b', 'c']], [['b']], [['a', 'B']]])('a group that is changed to %j stays so', (commands) => {
  const repository = adopted({ [CLAUDE]: json({ hooks: { Stop: [runs('a', 'b')] } }) });
  repository.write({ [CLAUDE]: json({ hooks: { Stop: [runs(...commands)] } }) });
  succeeds(importEdits(repository));
  expect(sourcesIn(repository)).toHaveLength(commands.length);
  succeeds(compile({ ...repository, check: true }));
  expectRestored(repository);
});

test('an edit goes back from beside a hook that is not adopted', () => {
  const repository = adopted({
    [CLAUDE]: json({ hooks: { Stop: [runs('old'), { hooks: [{ type: 'prompt', prompt: 'Done?' }] }] } }),
  });
  repository.edit(CLAUDE, '"old"', '"new"');
  succeeds(importEdits(repository));
  expect(sourcesIn(repository)).toHaveLength(1);
  succeeds(compile({ ...repository, check: true }));
});

test.each([
  ['startup|resume|clear|compact', undefined, []],
  ['startup|compact', 'startup', []],
  ['startup|resume', 'startup', ['gemini loss-unsupported']],
])('Gemini CLI, which takes one value there, can match a session that starts with %s', (matcher, written, losses) => {
  const repository = compiled(['gemini'], hook({ event: 'SessionStart', matcher }));
  expect(valuesIn(repository, '.gemini/settings.json').hooks.SessionStart[0].matcher).toBe(written);
  expect(lossesOf(repository.outcome)).toEqual(losses);
});

test('a hook that is changed in its source keeps its place in the list', () => {
  const repository = adopted({ [CLAUDE]: json({ hooks: { Stop: [runs('first'), runs('second')] } }) });
  repository.edit(`.huoban/${sourcesIn(repository)[0]}`, 'first', 'changed');
  succeeds(compile(repository));
  expect(valuesIn(repository, CLAUDE).hooks.Stop).toEqual([runs('changed'), runs('second')]);
});

test('after a branch switch, import leaves git-ignored outputs for compile and the lock as it is', () => {
  const repository = compiled(['claude'], { ...hook(), '.gitignore': '.claude/\nCLAUDE.md\n' });
  const commit = () => ['add -A', 'commit -m x'].forEach((line) => repository.git(...line.split(' ')));
  repository.git('init', '-b', 'main');
  commit();
  repository.git('checkout', '-b', 'other');
  succeeds(compile(repository.write({ ...hook({ command: 'other' }), '.huoban/profiles/a.md': 'A.\n' })));
  commit();
  repository.git('checkout', 'main');
  expect(importEdits(repository).diagnostics).toEqual([]);
  expect(repository.git('status', '--short')).toBe('');
  succeeds(compile(repository));
  expect(Object.keys(repository.hostFiles())).toEqual([CLAUDE, '.gitignore']);
  expect(valuesIn(repository, CLAUDE).hooks.PostToolUse).toMatchObject([{ hooks: [{ command }] }]);
});
