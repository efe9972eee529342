import { unique } from '../standard/json.js';
import type { AdapterSource } from '../standard/kinds/adapter.js';

const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;
// Hosts fill these in themselves.
const PROJECT_FOLDER = ['workspaceFolder', 'CLAUDE_PROJECT_DIR'];

/** The variables that a server refers to and has no default for. */
export function requiredVariables({ command, args = [], env = {}, url, headers = {} }: AdapterSource): string[] {
  const texts = [command ?? '', url ?? '', ...args, ...Object.values(env), ...Object.values(headers)];
  const names = texts.flatMap((text) =>
    [...text.matchAll(VARIABLE)].flatMap(([, name, fallback]) => (fallback === undefined ? name! : [])),
  );
  return unique(names.filter((name) => !PROJECT_FOLDER.includes(name))).sort();
}

export const variableValue = (name: string): string | undefined =>
  (Object.hasOwn(process.env, name) && process.env[name]) || undefined;

/** The result may hold a secret: it is for a process or a request, never for a report. */
export const expandVariables = (text: string, root: string): string =>
  text.replace(VARIABLE, (_whole, name: string, fallback?: string) =>
    PROJECT_FOLDER.includes(name) ? root : (variableValue(name) ?? fallback ?? ''),
  );
