export const SIDE_EFFECTS = [
  'readFile',
  'writeFile',
  'executeCommand',
  'publishRemote',
  'spendMoney',
  'accessSecret',
  'modifyGitHistory',
  'deleteFile',
  'networkAccess',
  'migrateData',
  'changeProduction',
  'unknown',
] as const;

export type SideEffect = (typeof SIDE_EFFECTS)[number];

/**
 * Side effects by name. A name that the standard does not list counts as `unknown`.
 * @TJS-type array
 * @items {"type":"string","examples":["readFile","writeFile","executeCommand","publishRemote","spendMoney","accessSecret","modifyGitHistory","deleteFile","networkAccess","migrateData","changeProduction","unknown"]}
 */
export type SideEffectNames = string[];

export const toSideEffect = (name: string): SideEffect => SIDE_EFFECTS.find((known) => known === name) ?? 'unknown';

export interface DeclaredSideEffects {
  /** What it says it does. Declared is not verified. */
  declared: SideEffectNames;
}
