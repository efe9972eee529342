import type { ValuePath } from './json.js';

const TOKEN_SHAPES =
  /\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|npm_\w{30,}|hf_\w{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)(?!\$)[^\s/@]+(?=@)/g;
const NAMED_VALUE =
  /((?:token|secret|password|passwd|credentials?|api[_-]?key|access[_-]?key|authorization)["']?\s{0,4}[:=,]\s{0,4}["']?(?:Bearer |Basic )?)(?!\$|\{env:|Bearer |Basic )[^\s"',&]{4,}/gi;

/** Hides what looks like a credential in text that is about to be shown. */
export const redactSecrets = (text: string): string =>
  text.replace(TOKEN_SHAPES, '[hidden]').replace(URL_PASSWORD, '$1[hidden]').replace(NAMED_VALUE, '$1[hidden]');

/** Set to `"true"` on an Adapter, it vouches that what looks like a credential is none. */
export const NOT_A_CREDENTIAL = 'huoban.dev/not-a-credential';

const SECRET_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|secret|private|auth|license)[_-]?key|(?:^|[_-])(?:key|pat|pass|pwd|auth))$/i;
// What stands in for a value; a default, as in `${NAME:-text}`, is literal text.
const VARIABLE = /\$\{\w+:-([^}]{0,4096})\}|\$\{[\w:.-]+\}|\$\w+|\{(?:env|file):[^}]{1,256}\}|%\w+%/g;
const NO_SECRET = /^(?:.{0,3}|true|false|none|null|oauth2?|<.*>|your[ _-].*|x+|\*+|\$\(.*|(?:~|\.{0,2})\/[\w./-]*)$/i;
const ASSIGNMENT =
  /(?<![\w-])([\w-]{1,64})(?:=|: ?|(?<=(?:^| )--[\w-]{1,64}) )["']?((?:(?:Bearer|Basic|token) )?[^\s"'&;?]{0,256})/gi;

function isSecretValue(name: string, value: string): boolean {
  if (!SECRET_NAME.test(name)) return false;
  const literal = value.replace(VARIABLE, '$1').replace(/^(?:Bearer|Basic|token)(?: |$)/i, '');
  return !NO_SECRET.test(literal.trim()) && !literal.startsWith('-');
}

function holdsSecret(text: string): boolean {
  if (text.search(TOKEN_SHAPES) >= 0) return true;
  const literal = text.replace(VARIABLE, (_, fallback?: string) => fallback || '$');
  if (literal.search(URL_PASSWORD) >= 0) return true;
  // Each word is tried as a name, also one inside another's value, as in `--env=API_KEY=…`.
  const assignments = new RegExp(ASSIGNMENT);
  for (let match = assignments.exec(literal); match; match = assignments.exec(literal)) {
    if (!match[2]!.includes('$') && isSecretValue(match[1]!, match[2]!)) return true;
    assignments.lastIndex = match.index + match[1]!.length;
  }
  return false;
}

/** The path of the first literal credential in a server's or a hook's settings. */
export function findCredential(value: unknown, name = ''): ValuePath | undefined {
  if (typeof value === 'string') return isSecretValue(name, value) || holdsSecret(value) ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    // Codex's `env_http_headers` holds the names of variables.
    if (key === 'env_http_headers') continue;
    const isList = Array.isArray(value);
    const before: unknown = isList ? value[Number(key) - 1] : undefined;
    const flag = typeof before === 'string' && /^--?[\w-]+$/.test(before) ? before : '';
    const found = findCredential(inner, isList ? flag : key);
    if (found) return [isList ? Number(key) : key, ...found];
  }
  return undefined;
}
