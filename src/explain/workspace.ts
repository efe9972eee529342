import type { Emission } from '../compile/emission.js';
import { CODES, type Code } from '../diagnostics/codes.js';
import { countOf, listOf } from '../diagnostics/wording.js';
import { profilesInForce } from '../profile/order.js';
import { groupBy, unique } from '../standard/json.js';
import { KINDS } from '../standard/objects.js';
import { publicObject } from '../workspace/pins.js';
import { idOf, locate, type Entry, type Workspace } from '../workspace/workspace.js';
import { formatLocation } from '../diagnostics/diagnostic.js';
import { paragraphs, section, type View } from './view.js';

const noteOn = ({ origin, registry, implied }: Entry): string =>
  origin === 'personal' ? 'personal' : origin === 'vendor' ? `from Registry/${registry}` : implied ? 'implied' : '';

/** The objects of a workspace, the order of its Profiles and the files that it compiles to. */
export function workspaceView(workspace: Workspace, emission: Emission | undefined): View {
  const entries = [...workspace.entries, ...workspace.personal].toSorted(
    (a, b) => KINDS.indexOf(a.object.kind) - KINDS.indexOf(b.object.kind),
  );
  const order = profilesInForce(workspace).map(idOf);
  const planned = [
    ...(emission?.files ?? []),
    ...(emission?.entries ?? []).map(({ file, feature }) => ({ path: file, feature })),
  ];
  const outputs = [...groupBy(planned, ({ feature }) => feature)].map(
    ([feature, files]) => [feature, unique(files.map(({ path }) => path)).sort()] as const,
  );
  const losses = emission?.diagnostics.filter(({ code }) => CODES[code].loss) ?? [];
  const hosts = workspace.loose ? [] : workspace.config.hosts;
  return {
    data: {
      hosts,
      objects: entries.map((entry) => ({ id: idOf(entry), file: entry.file, origin: entry.origin })),
      profileOrder: order,
      outputs: Object.fromEntries(outputs),
      losses,
    },
    text: paragraphs(
      hosts.length > 0 ? `Hosts: ${hosts.join(', ')}` : '',
      section(
        'Objects',
        entries.map((entry) => [idOf(entry), entry.file, noteOn(entry)]),
      ) || 'There are no objects yet. Add a Markdown file to .huoban/profiles/.',
      order.length > 1
        ? `Profiles apply in this order: ${order.map((id) => id.slice('Profile/'.length)).join(', ')}`
        : '',
      section(
        'Compiles to',
        outputs.map(([feature, paths]) => [feature, listOf(paths, 'and', 4)]),
      ),
      losses.length > 0
        ? `${countOf(losses.length, 'loss', 'losses')}; \`huoban explain --host HOST\` lists them.`
        : '',
    ),
  };
}

export function objectHeader(entry: Entry): View {
  const at = formatLocation(locate(entry));
  const { generation } = entry.object.metadata;
  const notes = [at, generation && `generation ${generation}`, noteOn(entry)].filter(Boolean).join(', ');
  return {
    data: { id: idOf(entry), file: entry.file, object: publicObject(entry.object) },
    text: `${idOf(entry)} (${notes})\n`,
  };
}

export function codeView(code: Code): View {
  const { severity, meaning, hint, loss } = CODES[code];
  const kind = loss ? 'a loss: a warning, or an error with --strict' : severity;
  return { data: { code, severity, meaning, hint }, text: paragraphs(`${code} (${kind})`, meaning, `Fix: ${hint}`) };
}
