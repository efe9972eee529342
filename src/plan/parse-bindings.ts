import { Refusal } from '../diagnostics/diagnostic.js';
import type { StringMap } from '../standard/json.js';
import type { Bindings } from '../standard/kinds/run.js';
import type { Workspace } from '../workspace/workspace.js';
import { bindingTo, providersNamed, unclearName } from './providers.js';

/** Turns what a caller typed, `{role: name}` or `{role: 'Kind/name'}`, into a Run's bindings. */
export function parseBindings(workspace: Workspace, named: StringMap = {}): Bindings {
  return Object.fromEntries(
    Object.entries(named).map(([role, name]) => {
      const [provider, rival] = providersNamed(workspace, name);
      if (!provider || rival) throw new Refusal([unclearName(workspace, name)]);
      return [role, bindingTo(provider)];
    }),
  );
}
