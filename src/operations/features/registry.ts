import { collecting, finding, isError, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { htmlPage } from '../../explain/html/page.js';
import { registryView } from '../../explain/registry-view.js';
import { policiesInForce } from '../../policy/effective.js';
import { directoryOf, layerSources, locateIn } from '../../profile/layer-source.js';
import { isHidden } from '../../registry/select.js';
import { canSync, declaredSources, locateSource, sourceFindings } from '../../registry/sources.js';
import { adaptersInUse } from '../../workspace/adapter-sources.js';
import { readPins } from '../../workspace/pins.js';
import { isAdmitted, reviewOf } from '../../workspace/trust.js';
import { idOf, locate, type Entry, type Workspace } from '../../workspace/workspace.js';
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

/** A context file in a folder such as `.claude/commands` would be a command, and context needs no review. */
function checkDirectories(workspace: Workspace): Diagnostic[] {
  return layerSources(workspace.all('Profile').filter(({ origin }) => origin === 'vendor'))
    .filter(({ layer }) => isHidden(directoryOf(layer)))
    .map((source) => {
      const message = `A synced layer cannot be written to the hidden folder ${directoryOf(source.layer)}.`;
      return finding('unsafe-path', message, locateIn(source, 'directory'), 'Scope it with `paths` instead.');
    });
}

export const registryFeature: Feature = {
  check: (workspace) =>
    workspace.all('Registry').length > 0
      ? [checkSources, checkAdmission, checkDirectories].flatMap((check) => check(workspace))
      : [],
  formats: { html: (workspace, entry) => htmlPage(workspace, entry, enforcementTable) },
  explain: { Registry: registryView },
};
