import { compile, importEdits, init, registrySync } from '../../src/index.js';
import { object, project, workspace } from '../support/project.js';
import { expectOk, rule } from './support.js';

const profile = (name, content) => object('Profile', name, { layers: [{ name, content }] });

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
