import { stringify } from 'yaml';
import { object, project, workspace } from '../support/project.js';

export const skill = (name, body = 'Do it well.') => `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

export const BASELINE = {
  'README.md': 'Not an object.\n',
  'profiles/baseline.md': '---\nname: security\nlocked: true\n---\nNever log tokens.\n',
  'policies/baseline.yaml': object('Policy', 'baseline', {
    rules: [
      { effect: 'deny', when: { commands: ['git push'] } },
      { effect: 'allow', when: { commands: ['npm test'] } },
    ],
  }),
  'skills/review/SKILL.md': skill('review'),
  'skills/review/check.sh': { executable: '#!/bin/sh\ntrue\n' },
};

/** A git repository with one commit, tagged `v1`. */
export function repository(files: object = BASELINE) {
  const repo = project(files);
  const release = (more = {}) => {
    repo.write(more);
    repo.git('add', '-A');
    repo.git('commit', '-qm', 'Release');
    repo.git('tag', '-fa', 'v1', '-m', 'v1');
    return repo.git('rev-parse', 'HEAD').trim();
  };
  repo.git('init', '-qb', 'main');
  return { ...repo, release, first: release() };
}

export const REGISTRY_FILE = '.huoban/registries/org.yaml';

export const consumer = (sources, config = {}, files = {}) =>
  workspace([], {
    '.huoban/config.yaml': stringify({ hosts: ['claude'], ...config }),
    [REGISTRY_FILE]: object('Registry', 'org', { sources }),
    ...files,
  });

export const gitSource = (repo, more = {}) => ({ type: 'git', url: repo.root, ref: 'v1', ...more });

export const pinsOf = (app) => JSON.parse(app.read('.huoban/pins.json')).pins;

/** A path in the first source's copy. */
export const inCopy = (app, file) => `.huoban/vendor/${pinsOf(app)[0].folder}/${file}`;
