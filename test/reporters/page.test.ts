// What can be told of the page without a browser. The rest is in test/browser.
import { expect, test } from 'vitest';
import { explain } from '../../src/index.js';
import { MARKUP, sample } from '../browser/sample.js';
import { codesOf, object, project, workspace } from '../support/project.js';

const pageOf = ({ cwd }, subject?) => explain({ cwd, subject, format: 'html' }).result!.text;
const sectionsOf = (page) => [...page.matchAll(/<section id="(\w+)"/g)].map(([, id]) => id);

test("the page has every part, no user's markup and nothing personal", () => {
  const app = sample(MARKUP);
  const page = pageOf(app);
  expect(sectionsOf(page)).toEqual(['flows', 'layers', 'hosts', 'policy', 'runs']);
  expect(page).not.toMatch(/<script|<img|private|CLAUDE\.local|AGENTS\.override/);
  expect(codesOf(explain({ ...app, subject: 'Profile/private-notes', format: 'html' }))).toContain('usage');
});

test('it is the same in another checkout that has no personal Profile', () => {
  const app = sample('Words');
  expect(pageOf(project(app.snapshot(/^\.huoban\/local\/|\.(?:local|override)\.md$/)))).toBe(pageOf(app));
});

test('one object gets its own part', () => {
  const app = sample('Words');
  const subjects = ['Flow/note', 'Profile/app', 'Policy/safe', 'Run/first'];
  expect(subjects.map((subject) => sectionsOf(pageOf(app, subject)))).toEqual([
    ['flows'],
    ['layers'],
    ['policy'],
    ['runs'],
  ]);
});

test('a Flow that is unbound and too large to draw is still listed', () => {
  const stages = Array.from({ length: 300 }, (_, index) => ({
    id: `s${index}`,
    requires: { capability: 'example.com/none' },
  }));
  const page = pageOf(workspace(['claude'], { '.huoban/flows/long.yaml': object('Flow', 'long', { stages }) }));
  expect(page).toMatch(/cannot start[^]*too large to draw[^]*s299/);
});

test('it shows that a file outside the workspace hides what is written', () => {
  const app = workspace(['zed'], { '.huoban/profiles/a.md': 'Be brief.\n', '.cursorrules': 'Mine.\n' });
  expect(pageOf(app)).toContain('because of .cursorrules, which is not in the workspace');
});
