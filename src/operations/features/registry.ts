import { collecting, finding, isError, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { htmlPage } from '../../explain/html/page.js';
import { registryView } from '../../explain/registry-view.js';
import { policiesInForce } from '../../policy/effective.js';
import { directoryOf, layerSources, locateIn } from '../../profile/layer-source.js';
import { isHidden } from '../../registry/select.js';
import { canSync, declaredSources, locateSource, sourceFindings } from '../../registry/sources.js';
import { referencesOf } from '../../standard/references.js';
import { adaptersInUse } from '../../workspace/adapter-sources.js';
import { readPins } from '../../workspace/pins.js';
import { isAdmitted, reviewOf } from '../../workspace/trust.js';
import { applied, idOf, locate, type Entry, type Workspace } from '../../workspace/workspace.js';
import type { Feature } from '../feature.js';
import { enforcementTable } from '../policy/plans.js';

function checkSources(workspace: Workspace): Diagnostic[] {
  // Loading has reported pins that cannot be read.
  const pins = workspace.loose ? undefined : collecting([], () => readPins(workspace.disk));
  return declaredSources(workspace, pins ?? []).flatMap((declared) => {
    const found = sourceFindings(declared);
    if (!pins || declared.pin || !canSync(declared) || found.some(isError)) return found;
    return [...found, finding('source-not-synced', `${declared.label} has not been synced.`, locateSource(declared))];
  });
}

const WHY_WITHHELD = {
  none: 'it has not been reviewed',
  unpinned: 'its Trust record has no subjectHash',
  expired: 'it has changed since its review',
  current: 'its Trust record has too low a level',
};

function withheld(workspace: Workspace, entry: Entry): Diagnostic {
  const id = idOf(entry);
  const what = entry.object.kind === 'Policy' ? `The allow rules of ${id} reach` : `${id} reaches`;
  const message = `${what} no host, because ${WHY_WITHHELD[reviewOf(workspace, entry).state]}.`;
  const hint = `Read it, then run \`huoban trust ${id} --reviewer NAME\`.`;
  return finding('not-trusted', message, entry.implied ? { file: entry.file } : locate(entry), hint);
}

function checkAdmission(workspace: Workspace): Diagnostic[] {
  const granting = policiesInForce(workspace).filter(({ object }) =>
    object.spec.rules?.some(({ effect }) => effect === 'allow'),
  );
  return [...adaptersInUse(workspace, []), ...granting]
    .filter((entry) => !isAdmitted(workspace, entry))
    .map((entry) => withheld(workspace, entry));
}

const syncedProfiles = (workspace: Workspace): Entry<'Profile'>[] =>
  workspace.all('Profile').filter(({ origin }) => origin === 'vendor');

/** A Profile needs no review, so it must not bring in the allow rules of a Policy that the project keeps aside. */
function checkReach(workspace: Workspace): Diagnostic[] {
  const applying = new Set<Entry>([...applied(workspace, 'Profile'), ...applied(workspace, 'Policy')]);
  return syncedProfiles(workspace).flatMap((profile) =>
    referencesOf(profile.object).flatMap(({ kind, ref, path }) => {
      const target = workspace.get(kind, ref);
      if (target?.origin !== 'project' || applying.has(target)) return [];
      const message = `The synced ${idOf(profile)} would put the project's own ${idOf(target)} in force.`;
      const hint = `If that is wanted, name ${idOf(target)} in the config.`;
      return finding('invalid-value', message, locate(profile, path), hint);
    }),
  );
}

/** A context file in a folder such as `.claude/commands` would be a command, and context needs no review. */
function checkDirectories(workspace: Workspace): Diagnostic[] {
  return layerSources(syncedProfiles(workspace))
    .filter(({ layer }) => isHidden(directoryOf(layer)))
    .map((source) => {
      const message = `A synced layer cannot be written to the hidden folder ${directoryOf(source.layer)}.`;
      return finding('unsafe-path', message, locateIn(source, 'directory'), 'Scope it with `paths` instead.');
    });
}

export const registryFeature: Feature = {
  check: (workspace) =>
    workspace.all('Registry').length > 0
      ? [checkSources, checkAdmission, checkReach, checkDirectories].flatMap((check) => check(workspace))
      : [],
  formats: { html: (workspace, entry) => htmlPage(workspace, entry, enforcementTable) },
  explain: { Registry: registryView },
};
