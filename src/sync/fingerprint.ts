import type { PlannedFile, PlannedText } from '../compile/emission.js';
import { collecting } from '../diagnostics/diagnostic.js';
import type { Disk } from '../files/disk.js';
import { isText, normalizeText } from '../files/text.js';
import { readMarkdown } from '../formats/front-matter.js';
import { parseToml } from '../formats/toml.js';
import { canonicalJson, hashBytes } from '../standard/hash.js';

/** `<format>:<hash of what the file means>` or `link:<target>`. Line endings and the spelling of values do not move it. */
export type Fingerprint = string;

type Format = PlannedText['format'];

const markdownMeaning = ({ fields, body }: NonNullable<PlannedText['markdown']>): string =>
  canonicalJson(fields) + body;

function meaningOf(format: Format, content: string | Buffer): string | Buffer {
  if (typeof content !== 'string' && !isText(content)) return content;
  const text = normalizeText(content.toString());
  if (format === 'text') return text;
  const meaning = collecting([], () => {
    if (format === 'toml') return canonicalJson(parseToml('', text));
    return markdownMeaning(readMarkdown('', text));
  });
  return meaning ?? text;
}

export const fingerprint = (format: Format, content: string | Buffer): Fingerprint =>
  `${format}:${hashBytes(meaningOf(format, content))}`;

export function plannedFingerprint(file: PlannedFile): Fingerprint {
  if (file.type === 'link') return `link:${file.target}`;
  return file.markdown
    ? `${file.format}:${hashBytes(markdownMeaning(file.markdown))}`
    : fingerprint(file.format, file.content);
}

/** The same for many files. A copy of the file before it, as CLAUDE.md often is of AGENTS.md, is not hashed again. */
export function plannedFingerprints(files: readonly PlannedFile[]): Map<PlannedFile, Fingerprint> {
  const fingerprints = new Map<PlannedFile, Fingerprint>();
  for (const [index, file] of files.entries()) {
    const before = files[index - 1];
    const isCopy =
      file.type === 'file' &&
      before?.type === 'file' &&
      before.format === file.format &&
      before.content === file.content;
    fingerprints.set(file, isCopy ? fingerprints.get(before)! : plannedFingerprint(file));
  }
  return fingerprints;
}

/** The fingerprint of what is at a path, taken the same way as `like`. */
export function diskFingerprint(disk: Disk, path: string, like: Fingerprint): Fingerprint | undefined {
  const type = disk.type(path);
  if (type === 'link') return `link:${disk.linkTarget(path)}`;
  if (type !== 'file') return type;
  const bytes = disk.bytes(path)!;
  const format = like.slice(0, like.indexOf(':'));
  // A checkout without symlinks has the target as the file's text.
  if (format === 'link' && `link:${bytes.toString()}` === like) return like;
  return fingerprint(format === 'toml' || format === 'frontMatter' ? format : 'text', bytes);
}
