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
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|secret|private|auth|license)[_-]?key)$/i;
// These also name harmless things, as in PROJECT_KEY.
const VAGUE_NAME = /(?:^|[_-])(?:key|pat|pass|pwd|auth)$/i;
const COMMAND_LINE = /^(?:command|bash|powershell)$/;
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w.~+/=-]{12,}$/i;
const VARIABLE = /\$\{\w+:-([^}]{0,4096})\}|\$\{[\w:.-]+\}|\$[A-Z_][A-Z\d_]*\b|\{(?:env|file):[^}]{1,256}\}|%[A-Z_]+%/g;
const NO_SECRET = /^(?:.{0,3}|true|false|none|null|oauth2?|<.*>|your[ _-].*|x+|\*+|[$-].*|(?:~|\.{0,2})\/[\w./-]*)$/i;
const ASSIGNMENT =
  /(?<![\w-])([\w-]{1,64})(?:=|: ?|(?<=(?:^| )--[\w-]{1,64}) )["']?((?:(?:Bearer|Basic|token) )?[^\s"'&;?]{0,256})/gi;

/** Stands for a variable in text that is being judged. */
const FILLED_IN = '\0';

function isSecretValue(name: string, value: string, isCommandLine = false): boolean {
  const literal = value.replace(/^(?:Bearer|Basic|token)(?: |$)/i, '').trim();
  if (literal.includes(FILLED_IN) || NO_SECRET.test(literal) || name.startsWith('--no-')) return false;
  // A command line may well search for `password:`, so there the value must look the part too.
  if (SECRET_NAME.test(name)) return !isCommandLine || LOOKS_RANDOM.test(literal);
  return VAGUE_NAME.test(name) && LOOKS_RANDOM.test(literal);
}

function holdsSecret(name: string, text: string): boolean {
  // A default, as in `${NAME:-text}`, is literal text.
  const literal = text.replace(VARIABLE, (_, fallback?: string) => fallback || FILLED_IN);
  if (text.search(TOKEN_SHAPES) >= 0 || literal.replaceAll(FILLED_IN, '$').search(URL_PASSWORD) >= 0) return true;
  // Each word is tried as a name, also one inside another's value, as in `--env=API_KEY=…`.
  const assignments = new RegExp(ASSIGNMENT);
  for (let match = assignments.exec(literal); match; match = assignments.exec(literal)) {
    if (isSecretValue(match[1]!, match[2]!, COMMAND_LINE.test(name))) return true;
    assignments.lastIndex = match.index + match[1]!.length;
  }
  return isSecretValue(name, literal);
}

/** The path of the first literal credential in a server's or a hook's settings. */
export function findCredential(value: unknown, name = ''): ValuePath | undefined {
  if (typeof value === 'string') return holdsSecret(name, value) ? [] : undefined;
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
