import { edgesOf } from '../../compile/context/assemble.js';
import type { Disk } from '../../files/disk.js';
import { usualRuleFields } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { scopeKey, spellingOf, type RuleScope } from '../../hosts/rules.js';
import { library } from '../../libraries/library.js';
import { HOST_IDS, type Extensions } from '../../standard/envelope.js';
import type { HostFile } from '../../standard/host-file.js';
import { compact, groupBy, unique } from '../../standard/json.js';
import type { Layer } from '../../standard/kinds/profile.js';
import { toName } from '../../standard/objects.js';
import { limitTo } from '../adoption.js';
import { splitSections } from './sections.js';
import { coreOf, scopeFields, type HostText } from './texts.js';

/** One text and the files that have it, on its way to being a layer. */
export interface Draft {
  content: string;
  /** The files that hold the text itself. */
  texts: HostText[];
  /** The files that get it through a symlink or an import. */
  aliases: HostText[];
  /** For a section of a file: its heading. */
  title?: string;
}

/** Gathers the files that have one text with one scope. A host's two rule files stay apart, each with its own keys. */
export function draftsOf(disk: Disk, texts: readonly HostText[]): Draft[] {
  const byKey = new Map<string, Draft[]>();
  for (const group of groupBy(texts, ({ found }) => disk.resolve(found.path)).values()) {
    const text = group.find(({ found }) => disk.resolve(found.path) === found.path) ?? group[0];
    if (text.isCovered) continue;
    const aliases = group.filter((other) => other !== text);
    // A file that repeats what it imports must keep its own copy.
    const key = [text.personal, text.found.directory, text.imports, scopeKey(text.scope), coreOf(text.body)].join('\0');
    const drafts = byKey.get(key) ?? byKey.set(key, []).get(key)!;
    const hasRoom = (draft: Draft): boolean =>
      !text.rule || !draft.texts.some((other) => other.rule && other.found.owner === text.found.owner);
    const draft = drafts.find(hasRoom) ?? drafts[drafts.push({ content: text.body, texts: [], aliases: [] }) - 1]!;
    draft.texts.push(text);
    draft.aliases.push(...aliases);
  }
  const drafts = [...byKey.values()].flat();
  const byPath = new Map(
    drafts.flatMap((draft) => [...draft.texts, ...draft.aliases].map(({ found }) => [found.path, draft])),
  );
  for (const text of texts) {
    for (const draft of unique(text.imports.flatMap((path) => byPath.get(path) ?? []))) {
      if (draft.texts[0]!.found.directory === text.found.directory && !draft.texts.includes(text))
        draft.aliases.push(text);
    }
  }
  return drafts;
}

/** Sections that compile joins back with one blank line. A heading with no blank line above it stays with its neighbour. */
function joinableSections(draft: Draft): Draft[] {
  const sections: Draft[] = [];
  for (const { title, text } of splitSections(draft.content)) {
    const last = sections.at(-1);
    if (last && (!last.content.endsWith('\n\n') || last.content.trim() === '')) last.content += text;
    else {
      if (last) last.content = last.content.replace(/(?<=[^\n]\n)\n$/, '');
      sections.push({ content: text, title, texts: [...draft.texts], aliases: [...draft.aliases] });
    }
  }
  return sections;
}

const MOST_SECTION_EDITS = 1000;

function align(merged: Draft[], sections: Draft[]): Draft[] {
  const comparator = (a: Draft, b: Draft): boolean => a.content === b.content;
  const runs = library('diff').diffArrays(merged, sections, { comparator, maxEditLength: MOST_SECTION_EDITS });
  if (!runs) return [...merged, ...sections];
  const [old, added] = [merged.values(), sections.values()];
  return runs.flatMap((run) =>
    run.value.map((): Draft => {
      if (run.added) return added.next().value!;
      const [kept, same] = [old.next().value!, run.removed ? undefined : added.next().value!];
      return same
        ? { ...kept, texts: [...kept.texts, ...same.texts], aliases: [...kept.aliases, ...same.aliases] }
        : kept;
    }),
  );
}

const headingsOf = ({ content }: Draft): string[] => content.match(/^#{1,2} .*/gm) ?? [];

/** Groups drafts into Profiles. Context files of one folder that share sections become one, with each section stored once. */
export function groupIntoProfiles(drafts: readonly Draft[]): Draft[][] {
  const isPlain = ({ texts, content }: Draft): boolean =>
    texts.every((text) => !text.rule && !text.personal && text.imports.length === 0 && text.body === content);
  const groups = groupBy(drafts, (draft) => (isPlain(draft) ? draft.texts[0]!.found.directory : draft));
  return [...groups.values()].flatMap((group) => {
    const counts = groupBy(
      group.length > 1 ? group.flatMap((draft) => unique(headingsOf(draft))) : [],
      (heading) => heading,
    );
    const related = group.filter((draft) =>
      headingsOf(draft).some((heading) => (counts.get(heading)?.length ?? 0) > 1),
    );
    const split = related.map(joinableSections);
    const merged = split.reduce(align, []);
    const isWorthIt = merged.some(
      (section) => section.content.trim().includes('\n') && !split.some((sections) => sections.includes(section)),
    );
    return isWorthIt
      ? [merged, ...group.filter((draft) => !related.includes(draft)).map((draft) => [draft])]
      : group.map((draft) => [draft]);
  });
}

export function scopeOfDraft({ texts }: Draft): RuleScope {
  return { ...texts[0]!.scope, description: texts.find(({ scope }) => scope.description)?.scope.description };
}

/** The pins and host-only keys that bring each of a draft's files back as it is. */
export function spellingsOf(
  draft: Draft,
  name: string,
  scope: RuleScope,
  hosts: readonly Host[],
): { files: HostFile[]; extensions: Extensions } {
  const extensions: Extensions = {};
  const stored = edgesOf(draft.content);
  const files = draft.texts.map(({ found, rule, body }): HostFile => {
    const { extra, omit } = rule
      ? spellingOf(usualRuleFields(rule.place, scope, toName(name, 'rule'), hosts), rule.fields)
      : { extra: undefined, omit: undefined };
    if (extra) extensions[found.owner.id] = extra;
    const { before, after } = draft.title === undefined ? edgesOf(body) : stored;
    const pin = compact({
      path: found.path,
      omit,
      before: before === stored.before ? undefined : before,
      after: after === stored.after ? undefined : after,
    });
    return Object.keys(pin).length > 1 ? pin : found.path;
  });
  return { files: [...files, ...unique(draft.aliases.map(({ found }) => found.path))], extensions };
}

export const readersOfDraft = ({ texts, aliases }: Draft): Host[] =>
  [...texts, ...aliases].flatMap(({ readers, found }) => (readers.length > 0 ? readers : found.owner));

/** The draft as a layer. It is limited to its readers unless every host `among` those found had it. */
export function toLayer(draft: Draft, name: string, hosts: readonly Host[], among: readonly Host[]): Layer {
  const scope = scopeOfDraft(draft);
  const { files, extensions } = spellingsOf(draft, name, scope, hosts);
  const { found, personal } = draft.texts[0]!;
  const readers = readersOfDraft(draft);
  return compact({
    name,
    ...scopeFields(scope),
    directory: found.directory || undefined,
    hosts:
      personal || [...draft.texts, ...draft.aliases].some((text) => text.needsLimit) || limitTo(readers, among)
        ? HOST_IDS.filter((id) => readers.some((host) => host.id === id))
        : undefined,
    files,
    extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
    content: draft.content,
  });
}
