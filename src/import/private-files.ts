import type { Disk } from '../files/disk.js';
import { gitExcludes, gitIgnores } from '../files/gitignore.js';
import { FOLDER_FEATURES } from '../hosts/host.js';
import { isPersonalPath } from '../hosts/lookup.js';
import type { SurveyedFile } from './adoption.js';

const gitPath = ({ path, feature }: SurveyedFile): string => (feature === 'skills' ? `${path}/SKILL.md` : path);

/**
 * Tells the files that are one person's, and must not enter the tracked workspace: those that only this checkout hides
 * from git, and those that git ignores beside tracked ones. Where all are ignored, they are more often generated.
 */
export function privateAmong(disk: Disk, found: readonly SurveyedFile[]): (file: SurveyedFile) => boolean {
  const [isExcluded, isIgnored] = [gitExcludes(disk), gitIgnores(disk)];
  const items = found.filter(({ feature }) => FOLDER_FEATURES.includes(feature));
  const trackedPlaces = new Set(items.filter((file) => !isIgnored(gitPath(file))).map(({ place }) => place));
  const isSingledOut = ({ feature, path, place, owner }: SurveyedFile): boolean => {
    if (FOLDER_FEATURES.includes(feature)) return trackedPlaces.has(place) || /\.local\b/.test(path);
    const isSettingsFile = feature !== 'context' && path === place;
    return isSettingsFile && !isIgnored('AGENTS.md') && !isIgnored(owner.context.home ?? 'AGENTS.md');
  };
  return (file) => {
    // These become personal Profiles.
    if (isPersonalPath(file.path) && (file.feature === 'context' || file.feature === 'rules')) return false;
    return isExcluded(gitPath(file)) || (isIgnored(gitPath(file)) && isSingledOut(file));
  };
}
