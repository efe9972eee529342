import { expect, test } from 'vitest';
import { object, project, workspace } from '../support/project.js';

const FILE = '.huoban/policies/规则, a#1.yaml';
const BROKEN = { [FILE]: object('Policy', 'safe', { '100%\n::error::[x](y)': [] }) };

test('SARIF has a rule and a place for each finding, and keeps the exit code', () => {
  const { status, stdout } = workspace(['claude'], BROKEN).run(['validate', '--format', 'sarif']);
  const { version, runs } = JSON.parse(stdout);
  const [{ tool, results, invocations }] = runs;
  expect([status, version, invocations]).toEqual([1, '2.1.0', [{ executionSuccessful: true }]]);
  expect(results).toMatchObject([{ ruleId: 'unknown-field', level: 'error' }]);
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('unknown-field');
  expect(results[0].message.text).not.toContain('[x](y)');
  const { artifactLocation, region } = results[0].locations[0].physicalLocation;
  expect(decodeURIComponent(new URL(artifactLocation.uri, 'file:///').pathname)).toBe(`/${FILE}`);
  expect(region.startLine).toBe(6);
});

test('SARIF tells a clean run from one that could not run', () => {
  const runOf = (app) => JSON.parse(app.run(['validate', '--format=sarif']).stdout).runs[0];
  expect(runOf(workspace(['claude']))).toMatchObject({ results: [], invocations: [{ executionSuccessful: true }] });
  expect(runOf(project()).invocations).toEqual([{ executionSuccessful: false }]);
});

test("a GitHub annotation is one line, whatever the user's text holds", () => {
  const { status, stdout } = workspace(['claude'], BROKEN).run(['compile', '--check', '--format', 'github']);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^::error file=\.huoban\/policies\/规则%2C a#1\.yaml,line=6,col=\d+,title=huoban unknown-field::.*100%25.*\n$/,
  );
});

test("paths count from the repository's root", () => {
  const repo = project({ 'apps/web/.huoban/config.yaml': 'hosts: [clade]\n', 'apps/web/src/a.ts': '' });
  repo.git('init', '-q');
  expect(repo.run(['validate', '-C', 'apps/web/src', '--format', 'github']).stdout).toContain(
    'file=apps/web/.huoban/config.yaml,',
  );
});
