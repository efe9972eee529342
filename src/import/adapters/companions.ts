import type { Companion } from '../../compile/adapters/companions.js';
import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Change } from '../../files/change.js';
import type { Disk } from '../../files/disk.js';
import { gitIgnores } from '../../files/gitignore.js';
import { baseName, parentOf } from '../../files/paths.js';

export const sameCompanion = (a: Companion, b: Companion): boolean =>
  a.path === b.path &&
  ('target' in a
    ? 'target' in b && a.target === b.target
    : 'content' in b && a.executable === b.executable && a.content.equals(b.content));

export function writingCompanion(folder: string, companion: Companion): Change {
  const path = `${folder}/${companion.path}`;
  return 'target' in companion
    ? { type: 'link', path, target: companion.target }
    : { type: 'write', ...companion, path };
}

/**
 * The companions of `main` that may be copied to the folder `into`. One that is kept out of git where it lies, such
 * as a saved token, must not become a tracked file there.
 */
export function copyableCompanions(
  disk: Disk,
  main: string,
  companions: Companion[],
  into: string,
  diagnostics: Diagnostic[],
): Companion[] {
  const isIgnored = gitIgnores(disk);
  if (companions.length === 0 || isIgnored(main)) return companions;
  const ownRules = companions.filter(({ path }) => baseName(path) === '.gitignore');
  const staysIgnored = gitIgnores(disk.with(ownRules.map((rules) => writingCompanion(into, rules))));
  return companions.filter(({ path }) => {
    const file = `${parentOf(main)}/${path}`;
    if (!isIgnored(file) || staysIgnored(`${into}/${path}`)) return true;
    const hint = 'If the team should have it, stop ignoring it and run `huoban import`.';
    diagnostics.push(finding('not-adopted', `Git ignores ${file}, so it was left alone.`, { file }, hint));
    return false;
  });
}
