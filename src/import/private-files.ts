import type { Disk } from '../files/disk.js';
import { gitExcludes, gitIgnores } from '../files/gitignore.js';
import { FOLDER_FEATURES } from '../hosts/host.js';
import { isPersonalPath } from '../hosts/lookup.js';
import type { SurveyedFile } from './adoption.js';

/** A file as git knows it: under its own path, and under that of what it links to. */
function gitPaths(disk: Disk, { path, feature }: SurveyedFile): string[] {
  const file = feature === 'skills' ? `${path}/SKILL.md` : path;
  return [file, disk.resolve(file)];
}

/**
 * Tells the files that are one person's, and must not enter the tracked workspace: those that only this checkout hides
 * from git, and those that git ignores beside tracked ones. Where all are ignored, they are more often generated.
 */
export function privateAmong(disk: Disk, found: readonly SurveyedFile[]): (file: SurveyedFile) => boolean {
  const [isExcluded, isIgnored] = [gitExcludes(disk), gitIgnores(disk)];
  const items = found.filter(({ feature }) => FOLDER_FEATURES.includes(feature));
  const trackedPlaces = new Set(
    items.filter((file) => !gitPaths(disk, file).some(isIgnored)).map(({ place }) => place),
  );
  const isSingledOut = ({ feature, path, place, owner }: SurveyedFile): boolean => {
    if (FOLDER_FEATURES.includes(feature)) return trackedPlaces.has(place) || /\.local\b/.test(path);
    const isSettingsFile = feature !== 'context' && path === place;
    return isSettingsFile && !isIgnored('AGENTS.md') && !isIgnored(owner.context.home ?? 'AGENTS.md');
  };
  return (file) => {
    const paths = gitPaths(disk, file);
    // These become personal Profiles, but the link of a symlink would go in the team's config.
    if (isPersonalPath(file.path) && (file.feature === 'context' || file.feature === 'rules'))
      return disk.type(file.path) === 'link' && isIgnored(file.path);
    return paths.some(isExcluded) || (paths.some(isIgnored) && isSingledOut(file));
  };
}
