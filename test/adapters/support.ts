import { parse } from 'smol-toml';
import { expect } from 'vitest';
import { readMarkdown } from '../../src/formats/front-matter.js';
import { compile, init } from '../../src/index.js';
import { object, project, workspace } from '../support/project.js';

export const SIX = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'opencode'];

export const skill = (name, body = 'Do it.\n', more = '') =>
  `---\nname: ${name}\ndescription: About ${name}\n${more}---\n${body}`;

export const json = (value) => `${JSON.stringify(value, undefined, 2)}\n`;

export const adapter = (name, source, spec = {}, metadata = {}) => ({
  [`.huoban/adapters/${name}.yaml`]: object(
    'Adapter',
    name,
    { source, capabilities: [], sideEffects: { declared: ['unknown'] }, ...spec },
    metadata,
  ),
});

/** What a JSON, TOML or Markdown file says. */
export function valuesIn(repository, file) {
  const text = repository.read(file);
  if (/\.jsonc?$/.test(file)) return JSON.parse(text);
  if (file.endsWith('.toml')) return parse(text);
  const { fields, body } = readMarkdown(file, text);
  return { ...fields, body };
}

export const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error');

export const lossesOf = ({ diagnostics }) =>
  diagnostics.filter(({ host }) => host).map(({ host, code }) => `${host} ${code}`);

export function succeeds(outcome) {
  expect(errorsOf(outcome)).toEqual([]);
  return outcome;
}

export function compiled(hosts, files) {
  const repository = workspace(hosts, files);
  return { ...repository, outcome: succeeds(compile(repository)) };
}

/** A project after `init`, which must have changed no host file and left nothing to compile. */
export function adopted(files) {
  const repository = project(files);
  const before = repository.hostFiles();
  const outcome = succeeds(init(repository));
  expect(repository.hostFiles()).toEqual(before);
  succeeds(compile({ ...repository, check: true }));
  return { ...repository, outcome };
}

/** Deletes every host file, and expects `compile` to bring back the same values and symlinks. */
export function expectRestored(repository) {
  const meanings = () =>
    Object.entries(repository.hostFiles()).map(([file, text]: [string, string]) => [
      file,
      text.startsWith('-> ') ? text : valuesIn(repository, file),
    ]);
  const before = Object.fromEntries(meanings());
  repository.remove(...Object.keys(before));
  succeeds(compile(repository));
  expect(Object.fromEntries(meanings())).toEqual(before);
}

export const sourcesIn = (repository) =>
  Object.keys(repository.snapshot())
    .filter((file) => /^\.huoban\/(?:skills|agents|commands|adapters)\//.test(file))
    .map((file) => file.slice(8))
    .sort();
