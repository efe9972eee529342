import { oneLine } from '../../files/text.js';
import { codeSpan } from '../../profile/render.js';
import { isExclusion } from '../../hosts/globs.js';
import { ALWAYS } from '../../hosts/rules.js';
import { locateIn } from '../../profile/layer-source.js';
import { ruleScopeOf, type Item } from './items.js';

function globsInWords(globs: readonly string[]): string {
  const excluded = globs.filter(isExclusion).map((glob) => codeSpan(glob.slice(1)));
  const included = globs.filter((glob) => !isExclusion(glob)).map(codeSpan);
  return included.join(', ') + (excluded.length > 0 ? ` (except ${excluded.join(', ')})` : '');
}

/** One line that sends a host with no scoped or on-demand rules to the file that has the text. */
export function pointerTo(file: string, item: Item, isAlsoNative: boolean): Item {
  // Hosts that load the rule themselves may read the pointer too.
  const unless = isAlsoNative ? ' unless you already have that rule' : '';
  const { paths, description } = ruleScopeOf(item);
  const { layer } = item;
  // An `@word` in the description would be taken for an import.
  const topic = oneLine(description ?? layer.title ?? layer.name)
    .replace(/\.$/, '')
    .replace(/(?<=^| )@\S+/g, codeSpan);
  const text =
    paths.length > 0
      ? `- Before working on ${globsInWords(paths)}, read ${codeSpan(file)}${unless}.\n`
      : `- Read ${codeSpan(file)} when this is relevant: ${topic}.\n`;
  const { source } = item.blocks[0]!;
  const locate = (): ReturnType<typeof locateIn> =>
    locateIn(source, layer.paths.length > 0 ? 'paths' : layer.directory ? 'directory' : 'load');
  return {
    layer: layer.directory ? { ...layer, directory: '' } : layer,
    group: item.group,
    heading: undefined,
    blocks: [{ text, source, literal: false, locate }],
    scope: ALWAYS,
    audience: item.audience,
    pins: [],
    isPointer: true,
  };
}
