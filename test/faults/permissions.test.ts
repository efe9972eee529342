// Modes do not bind root, so under root these tests act as another user.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile, init } from '../../src/index.js';
import { codesOf, project, workspace } from '../support/project.js';
import { copyOf, expectOk, rule } from './support.js';

const NOBODY = 65_534;

/** Runs an operation with the given modes in force. */
function withModes(folder, modes, operation) {
  operation({ cwd: copyOf(folder).root }); // Loads the bundles, which the other user may be unable to reach.
  const isRoot = process.geteuid() === 0;
  for (const file of isRoot ? ['', ...fs.readdirSync(folder.root, { recursive: true })] : []) {
    fs.lchownSync(folder.at(file), NOBODY, NOBODY);
  }
  for (const [file, mode] of Object.entries(modes)) fs.chmodSync(folder.at(file), mode);
  if (isRoot) process.seteuid(NOBODY);
  try {
    return operation({ cwd: folder.root });
  } finally {
    if (isRoot) process.seteuid(0);
    for (const file of Object.keys(modes)) fs.chmodSync(folder.at(file), 0o755);
  }
}

function compiled() {
  const folder = workspace(['claude', 'cursor'], { '.huoban/profiles/a.md': rule('Old.', 'src/**') });
  expectOk(compile(folder));
  return folder;
}

describe.skipIf(process.platform === 'win32')('file modes', () => {
  test('a read-only folder stops a compile, and what was written before it is undone', () => {
    const folder = compiled().edit('.huoban/profiles/a.md', 'Old', 'New');
    const before = folder.snapshot();
    const { diagnostics } = withModes(folder, { '.cursor/rules': 0o555 }, compile);
    expect(diagnostics.at(-1)).toMatchObject({ code: 'io-error', message: expect.stringMatching(/\.cursor\/rules/) });
    expect(folder.snapshot()).toEqual(before);
  });

  test('compile --check works in a read-only checkout', () => {
    const folder = compiled();
    folder.remove('.huoban/local');
    expectOk(withModes(folder, { '': 0o555, '.huoban': 0o555 }, (options) => compile({ ...options, check: true })));
  });

  test('a folder that cannot be read stops neither init nor compile', () => {
    const folder = project({ 'AGENTS.md': 'Be brief.\n', 'database/files': '' });
    expectOk(withModes(folder, { database: 0o000 }, init));
    expect(codesOf(withModes(folder, { database: 0o000 }, compile))).toEqual([]);
  });
});
