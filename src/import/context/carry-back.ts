import { isContextFile, type ContextFile, type Part } from '../../compile/context/assemble.js';
import { fileNameOf } from '../../compile/context/targets.js';
import { collecting, finding, formatLocation, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { normalizeText } from '../../files/text.js';
import { readMarkdown } from '../../formats/front-matter.js';
import { mergeLines } from '../../formats/line-merge.js';
import { usualRuleFields } from '../../hosts/context-places.js';
import type { Host } from '../../hosts/host.js';
import { RULE_DIALECTS, scopeKey, spellingOf } from '../../hosts/rules.js';
import { locateIn, type LayerSource } from '../../profile/layer-source.js';
import { sameValue } from '../../standard/hash.js';
import { spelledHostFile } from '../../standard/host-file.js';
import { compact, groupBy, type JsonMap } from '../../standard/json.js';
import { emptyAdoption, type Adoption, type EditedFile } from '../adoption.js';
import { editedParts, fixedBecause } from './part-edits.js';
import { scopeFields } from './texts.js';

/** A field of a layer as one edited file would have it. */
interface Proposal {
  source: LayerSource;
  field: string[];
  value: unknown;
  file: string;
}

/** The layer fields that give a rule file its edited front matter. */
function headerProposals(
  file: ContextFile,
  fields: JsonMap,
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): Proposal[] {
  const { rule, items } = file.target;
  const [item] = items.keys();
  if (!rule || !item || sameValue(fields, rule.fields)) return [];
  const dialect = RULE_DIALECTS[rule.place.dialect];
  const [was, now] = [dialect.read(rule.fields), dialect.read(fields)];
  const movesScope = scopeKey(was) !== scopeKey(now);
  const { sources, directory } = item.layer;
  const source = sources.at(-1)!;
  const fixed = file.parts.find((part) => part.block?.literal && fixedBecause(part));
  if (fixed || file.personal || source.entry.origin === 'vendor' || (movesScope && (sources.length > 1 || directory))) {
    const at = { file: file.path, line: 1, column: 1 };
    diagnostics.push(
      finding(
        'import-conflict',
        `The front matter of ${file.path} is computed from ${formatLocation(locateIn(source, 'paths'))}.`,
        at,
      ),
    );
    return [];
  }
  const description = was.description === now.description ? rule.scope.description : now.description;
  const scope = { ...(movesScope ? now : rule.scope), description };
  const { extra, omit } = spellingOf(usualRuleFields(rule.place, scope, fileNameOf(item), hosts), fields);
  const pins = (source.layer.files ?? []).map(spelledHostFile);
  const pin = pins.find(({ path }) => path === file.path);
  const wanted = scopeFields(scope);
  const values: [string[], unknown][] = [];
  if (movesScope) values.push([['paths'], wanted.paths], [['load'], wanted.load]);
  if (description !== rule.scope.description) values.push([['description'], description]);
  if (!sameValue(extra, source.layer.extensions?.[rule.owner.id])) values.push([['extensions', rule.owner.id], extra]);
  if (!sameValue(omit, pin?.omit)) {
    const others = (source.layer.files ?? []).filter((other) => spelledHostFile(other).path !== file.path);
    values.push([['files'], [...others, compact({ ...pin, path: file.path, omit })]]);
  }
  return values.map(([field, value]) => ({ source, field, value, file: file.path }));
}

/** Text that moved into a layer for other hosts would silently gain or lose readers. */
function movesAcrossLimits(file: string, contents: ReadonlyMap<Part, string>): Diagnostic[] {
  const linesOf = (text: string): Set<string> => new Set(text.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line)));
  const changes = [...contents].map(([part, content]) => ({
    part,
    before: linesOf(part.text),
    after: linesOf(content),
  }));
  const leftBy = new Map(
    changes.flatMap(({ part, before, after }) =>
      [...before].filter((line) => !after.has(line)).map((line) => [line, part]),
    ),
  );
  return changes.flatMap(({ part, before, after }) => {
    const moved = [...after].find(
      (line) => !before.has(line) && leftBy.has(line) && leftBy.get(line)!.item!.audience !== part.item!.audience,
    );
    if (moved === undefined) return [];
    const [from, to] = [leftBy.get(moved)!, part].map(({ origin }) => formatLocation(origin.locate(0)));
    const message = `The edit of ${file} moves text from ${from} to ${to}, which other hosts get.`;
    return { ...finding('import-conflict', message, { file }), detail: ` ${moved}\n` };
  });
}

function proposalsOf(
  file: ContextFile,
  content: string,
  hosts: readonly Host[],
  diagnostics: Diagnostic[],
): Proposal[] {
  const document =
    file.format === 'frontMatter'
      ? collecting(diagnostics, () => readMarkdown(file.path, content))
      : { fields: undefined, body: content, bodyLine: 1 };
  if (!document) return [];
  const edited = editedParts(file.path, file.parts, document.body, document.bodyLine);
  diagnostics.push(...edited.diagnostics, ...movesAcrossLimits(file.path, edited.contents));
  const leaks = (part: Part): boolean => !!file.personal && part.block!.source.entry.origin !== 'personal';
  for (const part of [...edited.contents.keys()].filter(leaks)) {
    const message = `${file.path} is personal, and the edited text is the team's, from ${formatLocation(part.origin.locate(0))}.`;
    diagnostics.push(finding('import-conflict', message, { file: file.path }));
  }
  return [
    ...(document.fields ? headerProposals(file, document.fields, hosts, diagnostics) : []),
    ...[...edited.contents].map(([part, value]) => ({
      source: part.block!.source,
      field: ['content'],
      value,
      file: file.path,
    })),
  ];
}

function agreedValue(proposals: [Proposal, ...Proposal[]]): { value: unknown } | undefined {
  const [{ source, field, value }] = proposals;
  if (field[0] !== 'content') return proposals.every((other) => sameValue(other.value, value)) ? { value } : undefined;
  const merged = mergeLines(
    normalizeText(source.layer.content!),
    proposals.map((each) => each.value as string),
  );
  return merged === undefined ? undefined : { value: merged };
}

function disagreement(proposals: readonly Proposal[]): Diagnostic {
  const { source, field, file } = proposals[0]!;
  const old = new Set(source.layer.content?.split('\n'));
  const shown = ({ value }: Proposal): string[] =>
    field[0] === 'content' ? (value as string).split('\n').filter((line) => !old.has(line)) : [JSON.stringify(value)];
  const message = `${listOf(proposals.map((each) => each.file))} change ${formatLocation(locateIn(source, ...field))} in different ways.`;
  const detail = proposals
    .map(
      (each) =>
        `--- ${each.file}\n${shown(each)
          .map((line) => `+${line}\n`)
          .join('')}`,
    )
    .join('');
  return {
    ...finding(
      'import-conflict',
      message,
      { file },
      'Make the files agree, or undo one of the edits, then run `huoban import` again.',
    ),
    detail,
  };
}

/** Carries hand edits of context and rule files back to the layers that they came from. */
export function carryBack(edited: readonly EditedFile[], hosts: readonly Host[]): Adoption {
  const adoption = emptyAdoption();
  const proposals = edited.flatMap(({ planned, content }) => {
    if (!isContextFile(planned)) return [];
    adoption.files.push(planned.path);
    return proposalsOf(planned, content.toString(), hosts, adoption.diagnostics);
  });
  for (const ofLayer of groupBy(proposals, ({ source }) => source.layer).values()) {
    for (const group of groupBy(ofLayer, ({ field }) => field.join('.')).values()) {
      const agreed = agreedValue(group);
      const [{ source, field }] = group;
      if (agreed) adoption.edits.push({ source: source.entry, path: [...source.path, ...field], value: agreed.value });
      else adoption.diagnostics.push(disagreement(group));
    }
  }
  return adoption;
}
