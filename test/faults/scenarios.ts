import { compile, importEdits, init, registrySync, startRun, submitRun } from '../../src/index.js';
import { object, project, workspace } from '../support/project.js';
import { expectOk, rule, TWO_STAGE_FLOW } from './support.js';

const profile = (name, content) => object('Profile', name, { layers: [{ name, content }] });

/** An event's time differs from run to run, and so does the hash in its name. A doubled event shows as longer text. */
function withoutTimes(folder) {
  const files = {};
  for (const [file, text] of Object.entries(folder.snapshot())) {
    const name = file.replace(/(?<=\/(?:events\/|last-)\d+)-\w+/, '');
    files[name] = (files[name] ?? '') + text.replace(/"time": ".*"/, '');
  }
  return files;
}

/** Each command that writes, about to replace, create and remove files. `call` is the same through the library. */
export const SCENARIOS = {
  compile: {
    args: ['compile'],
    call: compile,
    prepare() {
      const folder = workspace(['claude'], {
        '.huoban/profiles/style.md': rule('Old style.'),
        '.huoban/profiles/tests.md': rule('Test it.', 'test/**'),
      });
      expectOk(compile(folder));
      folder.remove('.huoban/profiles/tests.md');
      return folder.write({
        '.huoban/profiles/style.md': rule('New style.'),
        '.huoban/profiles/api.md': '---\ndirectory: api\n---\nKeep it stable.\n',
      });
    },
  },
  init: {
    args: ['init'],
    call: init,
    namesWhatItCannotRead: true,
    prepare: () => project({ 'AGENTS.md': '# Style\n\nBe brief.\n', 'CLAUDE.md': { link: 'AGENTS.md' } }),
  },
  import: {
    args: ['import'],
    call: importEdits,
    prepare() {
      const folder = workspace(['agents', 'claude'], {
        '.huoban/profiles/style.yaml': profile('style', 'Old style.\n'),
      });
      expectOk(compile(folder));
      return folder.edit('AGENTS.md', 'Old', 'New');
    },
  },
  'run submit': {
    args: ['run', 'submit', 'first', '--step', '1', '--output', 'notes=notes.md'],
    call: (options) => submitRun({ ...options, run: 'first', step: 1, outputs: { notes: 'notes.md' } }),
    prepare() {
      const folder = workspace(['agents'], { ...TWO_STAGE_FLOW, 'notes.md': 'Found it.\n' });
      expectOk(startRun({ cwd: folder.root, flow: 'work', name: 'first' }));
      return folder;
    },
    stateOf: withoutTimes,
  },
  'registry sync': {
    args: ['registry', 'sync', '--update'],
    call: (options) => registrySync({ ...options, update: true }),
    async prepare() {
      const folder = workspace(['agents'], {
        '.huoban/registries/team.yaml': object('Registry', 'team', { sources: [{ type: 'local', path: 'team' }] }),
        'team/kept.yaml': profile('kept', 'Old.'),
        'team/dropped.yaml': profile('dropped', 'Gone.'),
      });
      expectOk(await registrySync({ cwd: folder.root }));
      folder.remove('team/dropped.yaml');
      return folder.write({ 'team/kept.yaml': profile('kept', 'New.'), 'team/added.yaml': profile('added', 'More.') });
    },
  },
};
