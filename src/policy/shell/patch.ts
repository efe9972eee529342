/** The files that a patch in the format of Codex's `apply_patch` changes. */
export const patchedFiles = (patch: string): { type: 'write' | 'delete'; path: string }[] =>
  [...patch.matchAll(/^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)/gm)].map(([, verb, path]) => ({
    type: verb === 'Delete File' ? 'delete' : 'write',
    path: path!.trim(),
  }));
