import { refuse } from '../diagnostics/diagnostic.js';
import type { StringMap } from '../standard/json.js';
import type { Bindings } from '../standard/kinds/run.js';
import type { Workspace } from '../workspace/workspace.js';
import { bindingTo, providersNamed, suggestProvider } from './providers.js';

/** Turns what a caller typed, `{role: name}` or `{role: 'Kind/name'}`, into a Run's bindings. */
export function parseBindings(workspace: Workspace, named: StringMap = {}): Bindings {
  return Object.fromEntries(
    Object.entries(named).map(([role, name]) => {
      const [provider, rival] = providersNamed(workspace, name);
      if (!provider)
        refuse(
          'unresolved-reference',
          `There is no Skill or Adapter named "${name}".`,
          undefined,
          suggestProvider(workspace, name),
        );
      if (rival)
        refuse(
          'ambiguous-binding',
          `"${name}" is both a Skill and an Adapter.`,
          undefined,
          `Write Skill/${name} or Adapter/${name}.`,
        );
      return [role, bindingTo(provider)];
    }),
  );
}
