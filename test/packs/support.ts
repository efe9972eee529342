import { expect } from 'vitest';
import { addPack, nextInRun } from '../../src/index.js';
import { workspace } from '../support/project.js';

/** A Markdown table body. */
export const rows = (...lines: string[]) => lines.map((line) => `| ${line} |\n`).join('');

/** A template, filled in: front matter keys and sections by name, and a line of prose or no rows elsewhere. */
export function fill(template: string, values: Record<string, string | null> = {}) {
  const [head, ...sections] = template.replace(/<!--[^]*?-->\n/g, '').split(/^## /m);
  const body = sections.map((section) => {
    const [title, ...lines] = section.trimEnd().split('\n');
    const value = values[title.replace(' (optional)', '')];
    const content = lines.length > 0 ? `${lines.join('\n')}\n${value ?? ''}` : `${value ?? 'Text.'}\n`;
    return value === null ? '' : `## ${title}\n${content}\n`;
  });
  return head.replace(/^(\w+):.*$/gm, (_, key) => `${key}: ${values[key]}`) + body.join('');
}

/** A project with a pack, driven through the built command. `usual` holds the values of a good output, by name. */
export function withPack(pack: string, usual = {}, files = {}) {
  const project = workspace(['agents', 'claude'], files);
  expect(addPack({ cwd: project.cwd, pack }).ok).toBe(true);
  const self = {
    ...project,
    huoban: project.json,
    ok(...args: string[]) {
      const { status, diagnostics, result } = self.huoban(...args);
      expect([status, diagnostics.filter(({ severity }) => severity === 'error')]).toEqual([0, []]);
      return result;
    },
    start(inputs: object, name = 'r') {
      const flags = Object.entries(inputs).flatMap(([key, value]) => ['--input', `${key}=${value}`]);
      self.ok('run', 'start', pack, '--name', name, ...flags);
      return self;
    },
    brief: () => nextInRun({ cwd: project.cwd, run: 'r' }).result!,
    status: () => self.ok('run', 'status', 'r').status,
    /** The stage in hand, with the cause of the Checkpoint that waits; or how the Run ended. */
    where() {
      const { phase, stage, checkpoint } = self.brief();
      return stage?.id ?? (checkpoint ? `${checkpoint.stage}:${checkpoint.cause}` : phase);
    },
    /** Records passing evidence, writes the outputs where the brief says, and gives the words that submit them. */
    prepare(changes = {}, { skipsEvidence = false } = {}) {
      const { outputs, evidence } = self.brief().stage;
      for (const label of skipsEvidence ? [] : evidence)
        self.ok('run', 'exec', 'r', '--label', label, '--', 'git', '--version');
      const given = outputs.filter(({ name, optional }) => !optional || changes[name]);
      for (const { name, path, template } of given)
        project.write({
          [path]: template
            ? fill(template, { ...usual[name], ...changes[name] })
            : JSON.stringify(changes[name] ?? name),
        });
      return ['run', 'submit', 'r', ...given.flatMap(({ name, path }) => ['--output', `${name}=${path}`])];
    },
    submit: (changes = {}, ...flags: string[]) => self.huoban(...self.prepare(changes), ...flags),
    pass: (changes = {}, ...flags: string[]) => self.ok(...self.prepare(changes), ...flags),
    approve: () => self.ok('checkpoint', 'approve', 'r', '--by', 'maintainer'),
  };
  return self;
}

/** The messages of a call that exited with 1. */
export function refusal({ status, diagnostics }) {
  expect(status).toBe(1);
  return diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n');
}
