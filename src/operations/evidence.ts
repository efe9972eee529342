import { refuse } from '../diagnostics/diagnostic.js';
import { formatJson, removing, writing } from '../files/change.js';
import type { Disk } from '../files/disk.js';
import { foldCase, joinPath, WORKSPACE } from '../files/paths.js';
import { normalizeText } from '../files/text.js';
import { formatYaml } from '../formats/yaml.js';
import { planRun } from '../plan/plan.js';
import { dryRunName } from '../plan/run-object.js';
import { effectivePolicy, policiesInForce } from '../policy/effective.js';
import { portableReport } from '../preflight/preflight.js';
import { effectiveProfile } from '../profile/effective.js';
import { profilesInForce } from '../profile/order.js';
import type { Output } from '../sync/output.js';
import { nameOf, type Workspace } from '../workspace/workspace.js';

const FLOW_FILE = /^flows\/(.+)\.(?:run\.yaml|preflight\.json)$/;

const headerOf = (name: string): string => `# ${name} is evidence: huoban compile --evidence replaces it.\n`;

/** Evidence is not in the lock, so it is known by its text. That names the file, so a renamed copy is the user's. */
function isEvidence(name: string, text = ''): boolean {
  const marks = name.endsWith('.json')
    ? ['"portable"', `"${dryRunName(FLOW_FILE.exec(name)![1]!)}"`]
    : [headerOf(name)];
  return marks.every((mark) => text.includes(mark));
}

function evidenceFiles(workspace: Workspace): [name: string, text: string][] {
  const marked = (name: string, value: unknown): [string, string] => [name, headerOf(name) + formatYaml(value)];
  const flows = workspace.all('Flow').filter(({ origin }) => origin === 'project');
  return [
    marked('effective-profile.yaml', effectiveProfile(profilesInForce(workspace)).object),
    marked('effective-policy.yaml', effectivePolicy(policiesInForce(workspace)).object),
    ...flows.flatMap((flow): [string, string][] => {
      const plan = planRun(workspace, { flow });
      return [
        marked(`flows/${nameOf(flow)}.run.yaml`, plan.run),
        [`flows/${nameOf(flow)}.preflight.json`, formatJson(portableReport(workspace, plan))],
      ];
    }),
  ];
}

const textAt = (disk: Disk, path: string): string | undefined =>
  disk.type(path) === 'file' ? normalizeText(disk.bytes(path)!.toString()) : undefined;

function outputFor(disk: Disk, folder: string, name: string, text: string): Output {
  const path = disk.place(joinPath(folder, name));
  const changes = [writing(path, text)];
  if (!disk.type(path)) return { path, state: 'create', changes };
  const present = textAt(disk, path);
  if (present === text) return { path, state: 'current', changes: [] };
  return { path, state: isEvidence(name, present) ? 'update' : 'occupied', changes };
}

function leftovers(disk: Disk, folder: string, wanted: ReadonlySet<string>): Output[] {
  return disk.walk(joinPath(folder, 'flows')).flatMap((file): Output[] => {
    const name = folder ? file.slice(folder.length + 1) : file;
    if (wanted.has(name) || !FLOW_FILE.test(name) || !isEvidence(name, textAt(disk, file))) return [];
    return [{ path: disk.place(file), state: 'remove', changes: [removing(disk.place(file))] }];
  });
}

/** The evidence files of a valid workspace against what is in `folder`, a path from the project's root. */
export function evidenceOutputs(workspace: Workspace, folder: string): Output[] {
  if (`${folder}/`.startsWith(`${WORKSPACE}/`) && !/^[^/]+\/(?:local\/)?evidence(?:\/|$)/.test(folder))
    refuse(
      'usage',
      `Evidence in ${folder} would be read back as objects.`,
      undefined,
      `Name a folder outside ${WORKSPACE}.`,
    );
  const files = evidenceFiles(workspace);
  const folded = new Set<string>();
  for (const [name] of files) {
    if (folded.has(foldCase(name)))
      refuse('output-clash', `Two Flows have their evidence at ${joinPath(folder, name)} on macOS and Windows.`);
    folded.add(foldCase(name));
  }
  const old = leftovers(workspace.disk, folder, new Set(files.map(([name]) => name)));
  return [...old, ...files.map(([name, text]) => outputFor(workspace.disk, folder, name, text))];
}
