export interface SpelledHostFile {
  /** The file or folder, from the project's root. */
  path: string;
  /** Keys that huoban would write and this file leaves out. */
  omit?: string[];
  /** The white space before the text, where it differs from the stored text's. */
  before?: string;
  /** The white space after the text, where it differs from the stored text's. */
  after?: string;
}

/** A place where a host already keeps this text, so that `compile` writes it there. */
export type HostFile = string | SpelledHostFile;

export const spelledHostFile = (file: HostFile): SpelledHostFile => (typeof file === 'string' ? { path: file } : file);
