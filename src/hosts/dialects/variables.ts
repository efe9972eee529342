import { refuse } from '../../diagnostics/diagnostic.js';
import type { Writing } from './dialect.js';

const REFERENCE = /\$\{([A-Za-z_]\w*)(:-[^{}]*)?\}/g;
const BARE_REFERENCE = /\$([A-Za-z_]\w*)/g;
const PROJECT_ROOT = 'workspaceFolder';
// Editors fill these in from a prompt, a file or their own state.
const EDITOR_REFERENCE = /\$?\{(input|file|command|config):|\$\{(workspaceFolder[B:]|pathSeparator|\/\})/;

/** How a host refers to environment variables. The common form is `${NAME}` and `${NAME:-default}`. */
export interface Variables {
  /** Absent if the host expands none. */
  spell?(name: string): string;
  /** Turns the host's references into the common form. */
  read?(text: string): string;
  defaults?: true;
  /** It also expands `$NAME`. */
  bare?: true;
  /** It replaces `{file:PATH}` with that file's text. */
  files?: true;
  /** It knows `${workspaceFolder}`. */
  projectRoot?: true;
}

const braced = (name: string): string => `\${${name}}`;

export const NO_VARIABLES: Variables = {};
export const BRACED: Variables = { spell: braced };
export const BRACED_WITH_DEFAULTS: Variables = { spell: braced, defaults: true };
export const SHELL_STYLE: Variables = {
  ...BRACED_WITH_DEFAULTS,
  bare: true,
  read: (text) => text.replace(BARE_REFERENCE, '$${$1}'),
};
export const ENV_PREFIX: Variables = {
  spell: (name) => braced(`env:${name}`),
  read: (text) => text.replace(/\$\{env:(\w+)\}/g, '$${$1}').replaceAll('${userHome}', () => '${HOME}'),
};
export const EDITOR_STYLE: Variables = { ...ENV_PREFIX, projectRoot: true };
export const OPENCODE_STYLE: Variables = {
  spell: (name) => `{env:${name}}`,
  files: true,
  read: (text) => text.replace(/\{env:(\w+)\}/g, '$${$1}'),
};

/** The variable's name, if the text is one reference and nothing else. */
export const soleVariable = (text: string): string | undefined => /^\$\{([A-Za-z_]\w*)\}$/.exec(text)?.[1];

export function readVariables(variables: Variables, text: string): string {
  const foreign = EDITOR_REFERENCE.exec(text);
  if (foreign)
    refuse(
      'not-adopted',
      `It uses \`${foreign[0]}…\`, which only its own host can fill in.`,
      undefined,
      'Use an environment variable there, then run `huoban import`.',
    );
  return variables.read?.(text) ?? text;
}

/** The text in a host's syntax; `undefined` if it holds a variable and the host expands none. */
export function writeVariables(variables: Variables, text: string, { lose }: Writing): string | undefined {
  let isWhole = true;
  if (variables.bare && text.search(BARE_REFERENCE) >= 0)
    lose('loss-variable', 'also expands a `$NAME` without braces, which is meant as text');
  if (variables.files && text.includes('{file:'))
    lose('loss-variable', "puts a file's text in place of a `{file:…}`, which is meant as text");
  const written = text.replace(REFERENCE, (reference, name: string, fallback?: string) => {
    if (name === PROJECT_ROOT) {
      if (variables.projectRoot) return reference;
      lose('loss-variable', `has no ${braced(PROJECT_ROOT)}, and gets \`.\` in its place`);
      return '.';
    }
    if (!variables.spell) isWhole = false;
    else if (fallback && variables.defaults) return reference;
    else if (fallback) lose('loss-variable', `has no default for ${braced(name)}`);
    return variables.spell?.(name) ?? reference;
  });
  return isWhole ? written : undefined;
}
