/** One of a rule's `paths`. */
export interface PathPattern {
  /** Where the glob starts. `anywhere` is any folder. */
  anchor: 'anywhere' | 'root' | 'home' | 'absolute';
  glob: string;
}

/** Reads a pattern as `.gitignore` does, with `~/` for the home folder and `//` for the file system's root. */
export function parsePathPattern(pattern: string): PathPattern {
  const text = pattern.replace(/(?<=[^/~.])\/$/, '');
  const [start = ''] = /^(?:~\/|\/\/|\.?\/|\*\*\/(?=[^/]+(?:\/\*\*)?$))/.exec(text) ?? [];
  const glob = text.slice(start.length) || '**';
  if (start === '~/' || start === '//') return { anchor: start === '~/' ? 'home' : 'absolute', glob };
  return { anchor: start === '**/' || !text.includes('/') ? 'anywhere' : 'root', glob };
}
