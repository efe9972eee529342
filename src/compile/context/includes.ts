import { collecting } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import { gitIgnores } from '../../files/gitignore.js';
import { baseName, isWithin, joinPath, LOCAL, normalizePath, parentOf, pathProblem } from '../../files/paths.js';
import { splitLines } from '../../files/text.js';
import { findMentions, type Mention } from '../../hosts/mentions.js';
import { codeSpan, type Block } from '../../profile/render.js';
import { MARKDOWN_TO_IMPORT } from '../../standard/limits.js';
import { redactSecrets } from '../../standard/secrets.js';
import type { Item } from './items.js';
import { quoteMentions } from './quote-mentions.js';

const MOST_HOPS = 4;
const PROSE = /\.(?:md|mdc|mdx|markdown|txt|rst)$/i;
const PRIVATE_NAME = /^\.(?:env|npmrc|netrc|pypirc)|\.local\.|\.(?:pem|key|p12|tfvars)$|^id_|secret|credential/i;

/** A mention of a file that exists. */
export interface Include extends Mention {
  file: string;
}

/** The file that a mention names when it is read in `folder`. */
export function mentionedFile(
  disk: Disk,
  folder: string,
  { path }: Pick<Mention, 'path'>,
  exists = (file: string) => disk.isFile(file),
): string | undefined {
  const file = normalizePath(joinPath(folder, path));
  return !/^[/~]/.test(path) && file && !pathProblem(file) && collecting([], () => exists(file)) ? file : undefined;
}

/** The project's files that `@path` mentions bring in, for hosts that do not follow imports themselves. */
export class Includes {
  readonly #disk: Disk;
  readonly #isCompiled: (file: string) => boolean;
  readonly #mentions = new Map<Block, Mention[]>();
  readonly #isIgnored: (file: string) => boolean;

  constructor(disk: Disk, isCompiled: (file: string) => boolean) {
    this.#disk = disk;
    this.#isCompiled = isCompiled;
    this.#isIgnored = gitIgnores(disk);
  }

  mentions(block: Block): Mention[] {
    if (!this.#mentions.has(block)) this.#mentions.set(block, findMentions(block.text));
    return this.#mentions.get(block)!;
  }

  #resolve(block: Block, folders: readonly string[]): Include[] {
    if (block.source.entry.origin === 'vendor') return [];
    return this.mentions(block).flatMap((mention) => {
      const file = folders.map((folder) => mentionedFile(this.#disk, folder, mention)).find(Boolean);
      return file && !this.#isCompiled(file) ? { ...mention, file } : [];
    });
  }

  /** A mention is read from where its text was adopted, then from the layer's directory, then from the root. */
  of(block: Block, { pins, layer }: Item): Include[] {
    if (this.mentions(block).length === 0) return [];
    return this.#resolve(block, [...pins.map(({ path }) => parentOf(path)), layer.directory, '']);
  }

  /** The text of an included file, unless copying it into a tracked file could give something away. */
  text(file: string): string | undefined {
    const real = this.#disk.resolve(file);
    const isProse = PROSE.test(real);
    const isPrivate = (path: string): boolean =>
      this.#isIgnored(path) ||
      isWithin(LOCAL, path) ||
      (isProse ? path.includes('.local.') : PRIVATE_NAME.test(baseName(path)));
    const text =
      isPrivate(file) || isPrivate(real) ? undefined : collecting([], () => this.#disk.text(file, MARKDOWN_TO_IMPORT));
    return text === undefined || isProse || redactSecrets(text) === text ? text : undefined;
  }

  /** The block, then the files that it includes. `seen` keeps a file from coming twice. */
  inline(block: Block, includes: readonly Include[], seen: Set<string>, quotes: boolean, hops = 1): Block[] {
    const readable = includes.filter(({ file }) => this.text(file) !== undefined);
    const included = readable.flatMap(({ file }): Block[] => {
      if (seen.has(file)) return [];
      seen.add(file);
      const text = this.text(file)!.replace(/\n?$/, '\n');
      const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map((run) => run.length)) + 1);
      const lead = PROSE.test(file) ? '' : `${codeSpan(file)}:\n\n${fence}\n`;
      const skipped = splitLines(lead).length;
      const locate = (offset: number): { file: string; line: number } => ({
        file,
        line: Math.max(1, offset - skipped + 1),
      });
      const inner: Block = {
        text: lead ? `${lead}${text}${fence}\n` : text,
        source: block.source,
        literal: false,
        locate,
      };
      return this.inline(inner, hops < MOST_HOPS ? this.#resolve(inner, [parentOf(file)]) : [], seen, quotes, hops + 1);
    });
    return [quotes && readable.length > 0 ? quoteMentions(block, readable) : block, ...included];
  }
}
