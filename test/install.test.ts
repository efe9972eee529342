// The package has no dependencies, so none of this needs a network. `.ci/run` also installs it from git, which does.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project, REPOSITORY, scratch } from './support/project.js';

function shell(command, cwd, searchPath = process.env.PATH) {
  // Under `npm test`, these variables would point npm back at the checkout.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
  const npm = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  try {
    return execSync(command, { cwd, env: { ...env, ...npm, PATH: searchPath }, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${command}\n${error.stdout}${error.stderr}`, { cause: error });
  }
}

/** Packs a copy of the built package, since npm would run `prepare` in the checkout and rebuild under other tests. */
function tarball() {
  const { scripts: _, ...manifest } = JSON.parse(fs.readFileSync(path.join(REPOSITORY, 'package.json'), 'utf8'));
  const copy = project({ 'package.json': JSON.stringify(manifest) });
  for (const entry of manifest.files) fs.cpSync(path.join(REPOSITORY, entry), copy.at(entry), { recursive: true });
  return copy.at(shell('npm pack --silent', copy.root).trim());
}

function expectMainJob(folder, huoban) {
  folder.write({ 'AGENTS.md': 'Be brief.\n' });
  huoban('init --hosts agents,claude');
  huoban('compile');
  huoban('add propose-apply');
  expect(folder.read('CLAUDE.md')).toBe('Be brief.\n');
}

const bytesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .reduce((sum, file) => sum + fs.lstatSync(path.join(folder, file)).size, 0);

const CONSUMER = `
import { compile, validate, type Diagnostic, type Profile } from 'huoban';

export const profile: Profile = {
  apiVersion: 'huoban.dev/v1alpha1',
  kind: 'Profile',
  metadata: { name: 'style' },
  // @ts-expect-error A layer needs a name.
  spec: { layers: [{ content: 'Be brief.' }] },
};
const findings: Diagnostic[] = validate().diagnostics;
console.log(findings.filter(({ severity }) => severity === 'error').length, compile({ check: true }).result?.written);
`;

test('installed in a project, it stays under 11 MiB, runs, and serves a strict TypeScript program', () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  const folder = project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['consumer.ts'] }),
    'consumer.ts': CONSUMER,
  });
  shell(`npm install "${tarball()}"`, folder.root);

  expect(bytesIn(folder.at('node_modules')) / 2 ** 20).toBeLessThan(11);
  expectMainJob(folder, (args) => shell(`npx huoban ${args}`, folder.root));
  shell(`node "${path.join(REPOSITORY, 'node_modules/typescript/bin/tsc')}"`, folder.root);
  expect(shell('node consumer.js', folder.root)).toBe('0 false\n');
});

test('installed globally, it runs', () => {
  const [prefix, folder] = [scratch(), project()];
  shell(`npm install --global --prefix "${prefix}" "${tarball()}"`, folder.root);

  const searchPath = [path.join(prefix, 'bin'), prefix, process.env.PATH].join(path.delimiter);
  expectMainJob(folder, (args) => shell(`huoban ${args}`, folder.root, searchPath));
});
