import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { baseName } from '../../files/paths.js';
import { readMarkdown } from '../../formats/front-matter.js';
import type { Host, RulePlace } from '../../hosts/host.js';
import { RULE_DIALECTS } from '../../hosts/rules.js';
import { HOSTS } from '../../hosts/table.js';
import { API_VERSION, condition, IMPORTED_FROM } from '../../standard/envelope.js';
import { compact, withoutKeys } from '../../standard/json.js';
import type { Layer, Profile } from '../../standard/kinds/profile.js';
import { claimName, toName } from '../../standard/objects.js';
import { commandsIn, topicOf } from './infer.js';
import { splitSections } from './sections.js';
import { scopeFields } from './texts.js';

/** The rule dialect of a file that may be anywhere: by its folder, else by an ending that only one host uses. */
function dialectOf(file: string): [Host, RulePlace] | undefined {
  const places = HOSTS.flatMap((host) => (host.rules ?? []).map((place): [Host, RulePlace] => [host, place]));
  return (
    places.find(([, { path }]) => `/${file}`.includes(`/${path}/`)) ??
    places.find(([, { suffix }]) => suffix !== '.md' && file.toLowerCase().endsWith(suffix))
  );
}

function ruleLayer(file: string, text: string, name: string): Layer | undefined {
  const [host, place] = dialectOf(file) ?? [];
  const dialect = place && RULE_DIALECTS[place.dialect];
  if (!host || !dialect?.keys.length) return undefined;
  const { fields, body } = readMarkdown(file, text);
  const extra = withoutKeys(fields, [...dialect.keys, 'description']);
  const extensions = Object.keys(extra).length > 0 ? { [host.id]: extra } : undefined;
  return compact({ name, ...scopeFields(dialect.read(fields)), extensions, content: body });
}

/** One layer for each section, with the commands that it is the first to name as its data. */
function sectionLayers(text: string, taken: Set<string>, guesses: string[]): Layer[] {
  const sections = splitSections(text).map((section) => ({
    ...section,
    topic: topicOf(section.title),
    commands: commandsIn(section.text),
  }));
  const isAboutCommands = ({ topic }: { topic?: string }): number =>
    Number(topic === 'commands' || topic === 'testing');
  const ranked = sections.toSorted((a, b) => isAboutCommands(b) - isAboutCommands(a));
  const seen = new Set<string>();
  const data = new Map(
    ranked.map((section) => [
      section,
      Object.entries(section.commands).filter(([key]) => !seen.has(key) && seen.add(key)),
    ]),
  );
  return sections.map((section, index) => {
    const isTitle =
      index === 0 && (section.title === '' || section.text.startsWith('# ')) && (!section.topic || sections.length > 1);
    const name = claimName(isTitle ? 'context' : (section.topic ?? toName(section.title, 'section')), taken);
    const found = data.get(section)!;
    if (!isTitle && !section.topic) guesses.push(name);
    for (const [key] of found) guesses.push(`${name}.${key}`);
    return compact({ name, data: found.length > 0 ? Object.fromEntries(found) : undefined, content: section.text });
  });
}

/** Reads a context or rule file as a Profile that holds its whole text. `taken` are layer names to stay clear of. */
export function markdownToProfile(
  file: string,
  text: string,
  name: string,
  taken: Set<string>,
): { profile: Profile; diagnostics: Diagnostic[] } {
  const guesses: string[] = [];
  const rule = ruleLayer(file, text, claimName(name, new Set(taken)));
  const layers = rule ? [rule] : sectionLayers(text, taken, guesses);
  const message =
    guesses.length > 0 ? `Uncertain: ${listOf(guesses, 'and', 12)}.` : 'Layer names and scope were inferred.';
  const profile: Profile = {
    apiVersion: API_VERSION,
    kind: 'Profile',
    metadata: compact({
      name,
      labels: { [IMPORTED_FROM]: baseName(file) },
      annotations: guesses.length > 0 ? { 'huoban.dev/uncertain': guesses.join(', ') } : undefined,
    }),
    spec: { layers },
    status: {
      conditions: [
        condition('ProfileImported', true, 'ImportedFromMarkdown'),
        condition('ImportNeedsReview', true, 'LayersAndDataInferred', message),
      ],
    },
  };
  return {
    profile,
    diagnostics: [
      finding('import-needs-review', `The layers of ${file} were inferred from its text. ${message}`, { file }),
    ],
  };
}
