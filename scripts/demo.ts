// Shows the main job on a scratch copy of examples/adopt.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const repository = path.join(import.meta.dirname, '..');
const root = fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-demo-'));
const say = (text: string): void => console.log(`\n# ${text}`);

function huoban(command: string, expected = 0): void {
  console.log(`$ huoban ${command}`);
  const { status } = spawnSync(
    process.execPath,
    [path.join(repository, 'dist/bin/huoban.cjs'), ...command.split(' ')],
    { cwd: root, stdio: 'inherit' },
  );
  if (status !== expected) throw new Error(`huoban ${command} exited with ${status}.`);
}

function replaceIn(file: string, from: string | RegExp, to: string): void {
  fs.writeFileSync(path.join(root, file), fs.readFileSync(path.join(root, file), 'utf8').replace(from, to));
}

try {
  fs.cpSync(path.join(repository, 'examples/adopt'), root, { recursive: true });
  say('A project has AGENTS.md, a CLAUDE.md that drifted from it, a Cursor rule and a Claude skill.');
  huoban('init');
  huoban('compile --check');

  say('Add Codex and Gemini to the config, and give every host everything.');
  replaceIn('.huoban/config.yaml', /^hosts: \[/m, 'hosts: [codex, gemini, ');
  huoban('share');
  huoban('compile');

  say('Somebody edits CLAUDE.md by hand. compile stops, and import carries the edit back.');
  replaceIn('CLAUDE.md', 'every commit', 'every push');
  huoban('compile', 1);
  huoban('import');
  huoban('compile');

  say('Every line has a source, and every host a size.');
  huoban('explain GEMINI.md:7');
  huoban('explain --host claude --path db/001.sql');
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
