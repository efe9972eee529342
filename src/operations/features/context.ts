import { checkProfiles } from '../../compile/context/checks.js';
import { emitContext } from '../../compile/context/emit.js';
import { checkLayout } from '../../compile/layout.js';
import { profileView } from '../../explain/profile.js';
import { baseName } from '../../files/paths.js';
import { importContext } from '../../import/context/import.js';
import { markdownToProfile } from '../../import/context/to-profile.js';
import { effectiveProfile } from '../../profile/effective.js';
import { profilesInForce, withAncestors } from '../../profile/order.js';
import { claimName, toName } from '../../standard/objects.js';
import { ownedOn } from '../../sync/owned.js';
import { nameOf } from '../../workspace/workspace.js';
import type { Feature } from '../feature.js';

export const contextFeature: Feature = {
  check: (workspace) => [...checkProfiles(workspace), ...checkLayout(workspace)],
  emit: (input) => emitContext(input, ownedOn(input.workspace.disk)),
  adopt: importContext,
  convert: {
    Profile({ file, text, takenNames }) {
      const taken = takenNames();
      const stem = baseName(file).replace(/(?:\.instructions)?\.(?:mdc?|txt)$/i, '');
      const { profile, diagnostics } = markdownToProfile(
        file,
        text,
        claimName(toName(stem, 'imported'), new Set(taken)),
        taken,
      );
      return { objects: [profile], diagnostics };
    },
  },
  explain: {
    Profile(workspace, entry) {
      const order = withAncestors(workspace, [...profilesInForce(workspace), entry]);
      return profileView(effectiveProfile(order, nameOf(entry)), order, withAncestors(workspace, [entry]));
    },
  },
};
