import { receiversOf } from '../../compile/adapters/deliveries.js';
import { readDocument, writeDocument } from '../../compile/adapters/documents.js';
import { removing, type Change } from '../../files/change.js';
import type { Disk } from '../../files/disk.js';
import { decodeExactly, savedLike } from '../../files/text.js';
import { BODY, bodyOf, differences } from '../../hosts/dialects/dialect.js';
import type { Host } from '../../hosts/host.js';
import type { HostId } from '../../standard/envelope.js';
import { sameValue } from '../../standard/hash.js';
import { compact, unique, withoutKeys, type JsonMap } from '../../standard/json.js';
import { writingObjects, type SourceEdit } from '../../workspace/authoring.js';
import { nameOf, type Entry } from '../../workspace/workspace.js';
import { limitTo, type Adoption, type ImportInput } from '../adoption.js';
import { refuseEdit } from './carry-back.js';
import type { Draft } from './drafts.js';
import { placement, readersOfSightings, type FreeNames } from './store-new.js';

/** The source's new text. Front matter stays as it was typed, in the source or else in the edited copy. */
function sourceText({ common, document, editedText, file }: Draft): string {
  const { header, fields } = document!;
  const wanted = withoutKeys(common, [BODY]);
  const edited = editedText === undefined ? undefined : readDocument(file!, editedText);
  if (header !== undefined && sameValue(fields, wanted)) return `---\n${header}---\n${bodyOf(common)}`;
  return writeDocument(common, edited);
}

function writingSource(disk: Disk, draft: Draft): Change {
  const path = disk.resolve(draft.file!);
  const content = savedLike(decodeExactly(disk.bytes(path)!, path), sourceText(draft));
  return { type: 'write', path, content, executable: disk.stat(path).executable };
}

/** The limit once the hosts of new copies are added, and those that removed theirs are taken out. */
function hostsAfter(draft: Draft, among: readonly Host[]): readonly HostId[] | undefined {
  const { route, withdrawn, hosts } = draft;
  const gained = readersOfSightings(draft).map(({ id }) => id);
  if (withdrawn.length > 0) {
    const kept = route!.deliveries.filter((delivery) => !withdrawn.includes(delivery)).flatMap(receiversOf);
    return unique([...kept.filter((host) => route!.audience.includes(host)).map(({ id }) => id), ...gained]);
  }
  if (!hosts || gained.every((id) => hosts.includes(id))) return hosts;
  const all = unique([...hosts, ...gained]);
  return (
    limitTo(
      among.filter(({ id }) => all.includes(id)),
      among,
    ) && all
  );
}

function settingKeys(source: Entry, at: string[], before: JsonMap, after: JsonMap): SourceEdit[] {
  const { keys, omit } = differences(compact(before), compact(after));
  return [...Object.keys(keys), ...omit].map((key) => ({ source, path: [...at, key], value: after[key] }));
}

function removingAdapter({ workspace }: ImportInput, { route, withdrawn }: Draft): Change {
  const { item } = route!;
  const isAlone = workspace.entries.every((other) => other === item.entry || other.file !== item.entry.file);
  return isAlone
    ? removing(item.entry.file)
    : refuseEdit(item, withdrawn[0]!.path, 'it was removed, and its file holds other objects too');
}

/** Writes what has changed in the draft of an existing Adapter. */
export function storeChanged(input: ImportInput, draft: Draft, names: FreeNames, adoption: Adoption): void {
  const { item } = draft.route!;
  const { entry } = item;
  const hosts = hostsAfter(draft, input.hosts);
  if (draft.withdrawn.length > 0 && hosts?.length === 0)
    return void adoption.changes.push(removingAdapter(input, draft));
  if (draft.common !== item.common && !sameValue(draft.common, item.common)) {
    if (draft.file) adoption.changes.push(writingSource(input.workspace.disk, draft));
    else adoption.edits.push(...settingKeys(entry, ['spec', 'source'], item.common, draft.common));
  }
  const pins = draft.pins.filter((pin) => !draft.withdrawn.some(({ path }) => path === pin.path));
  const after = placement({ ...draft, pins }, hosts);
  const naming = draft.name === item.name ? {} : { name: draft.name };
  const edits = [
    ...settingKeys(entry, ['spec', 'source'], {}, naming),
    ...settingKeys(entry, ['spec'], placement(item, item.hosts), after),
  ];
  if (!entry.implied) adoption.edits.push(...edits);
  else if (edits.length > 0 && entry.object.kind === 'Adapter') {
    const { spec } = entry.object;
    const object = { ...entry.object, spec: { ...spec, source: { ...spec.source, ...naming }, ...compact(after) } };
    adoption.changes.push(writingObjects(names.adapterFile(nameOf(entry)), object));
  }
}
