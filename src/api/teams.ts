export {
  registrySync,
  type RegistrySyncOptions,
  type RegistrySyncResult,
  type SyncedSource,
} from '../operations/registry-sync.js';
