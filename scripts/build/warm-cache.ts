// Writes the command's code cache after some everyday work. It then holds only the functions which that work
// calls, and loads in half the time of one that holds them all. V8 compiles the others when they are first called.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import v8 from 'node:v8';
import { Script } from 'node:vm';
import { codeCacheOf } from '../../src/libraries/bundles.js';

const FLOW = 'idea-to-spec-review';
const HOSTS = 'claude,codex,gemini,copilot,cursor,opencode';
const WORK: Record<string, string[]> = {
  adopt: [`init --hosts ${HOSTS}`, 'share', 'compile', 'compile --check', 'import'],
  [FLOW]: [
    'compile',
    'compile',
    'validate --json',
    'explain',
    'explain --host claude',
    `print --dry-run ${FLOW}`,
    `preflight ${FLOW}`,
    'policy check -- git status',
    `run start ${FLOW} --input prompt=none`,
    'run next',
    'run status',
  ],
};

// The cache would record which functions grew hot here, and every command would then make machine code for them.
v8.setFlagsFromString('--no-sparkplug');
const filename = path.resolve('dist/bundles/cli.js');
const script = new Script(fs.readFileSync(filename, 'latin1'), { filename });
const command = { exports: {} as { main(argv: string[]): Promise<void> } };
(script.runInThisContext() as (...scope: unknown[]) => void)(
  command,
  command.exports,
  createRequire(filename),
  filename,
);

for (const [example, lines] of Object.entries(WORK)) {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-warm-'));
  fs.cpSync(path.join('examples', example), copy, { recursive: true });
  fs.mkdirSync(path.join(copy, '.git'));
  const config = path.join(copy, '.huoban/config.yaml');
  if (fs.existsSync(config))
    fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace(/^hosts:.*/m, `hosts: [${HOSTS}]`));
  for (const line of lines) await command.exports.main(['-C', copy, ...line.split(' ')]);
  fs.rmSync(copy, { recursive: true });
}
v8.setFlagsFromString('--sparkplug');
fs.writeFileSync(codeCacheOf(filename), script.createCachedData());
// The examples may be ahead of the schemas while those are being remade.
process.exitCode = 0;
