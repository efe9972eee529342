export {
  registrySync,
  type RegistrySyncOptions,
  type RegistrySyncResult,
  type SyncedSource,
} from '../operations/registry-sync.js';
export {
  listObjects,
  personalAmong,
  readObject,
  resolveTeamPath,
  type ObjectListing,
  type ProjectPath,
} from '../operations/team-view.js';
