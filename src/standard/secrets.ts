import type { JsonMap, ValuePath } from './json.js';

/** Set to `"true"` on an Adapter, it vouches that what looks like a credential is none. */
export const NOT_A_CREDENTIAL = 'huoban.dev/not-a-credential';

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** Text that is a credential wherever it stands. */
const TOKEN_SHAPES = anyOf(
  'g',
  /\b(?:sk|glpat|ctx7sk)-[\w-]{16,}|\b(?:tvly|pplx|xai|fc)-(?:dev-|prod-)?[A-Za-z\d]{24,}/,
  /\b(?:gh[pousr]|github_pat|lin_api|figd|sntry[su]|shpat|dop_v1|sb_secret|whsec)_[\w-]{16,}|\b(?:npm|hf|ntn|sbp|gsk)_[A-Za-z\d]{30,}/,
  /\b[sr]k_(?:live|test)_\w{10,}|\bxox[abeprs]-[\w-]{10,}|\bA[KS]IA[A-Z\d]{16}|\b(?:AIza|ATATT)[\w=-]{30,}/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s\\+/=]*/,
  // Addresses that hold their own key.
  /(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/|mcp\.zapier\.com\/api\/mcp\/s\/)[\w/=-]{24,}/,
  /(?<=:\/\/)[A-Za-z\d]{24,}(?=@)|(?<=\bBearer )(?=[\w.~+/=-]{0,256}\d)[\w.~+/=-]{12,}/,
);
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)(?!\$)[^\s/@]+(?=@)/g;

const SECRET_WORD =
  'token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|secret|private|auth|license)[_-]?key';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD}|(?:^|[_-])(?:pass|pwd?))$`, 'i');
// These also name harmless things, as in PROJECT_KEY, so the value must look the part too.
const VAGUE_NAME = /(?:^|[_-])(?:key|pat|auth)$/i;
const QUALIFIED_NAME = new RegExp(`(?:${SECRET_WORD})[_-](?!.*(?:id|name|address|ur[il]|arn)$)`, 'i');
const COMMAND_LINE = /^(?:command|bash|powershell)$/;

const LOOKS_RANDOM = /^(?:(?=.*\d)(?=.*[a-z])[\w.~+/=-]{12,}|[a-z]{20,})$/i;
const HAS_RANDOM_RUN = /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}/i;
// Such a value is taken for a key under any name but an identifier's, as in `BRAVE=…` or `?ak=…`.
const LONG_AND_RANDOM = /^(?:[a-z]{1,12}[_-]){0,2}(?=[a-z]*\d[a-z]*\d)(?=\d*[a-z])[a-z\d]{24,256}$/i;
const IDENTIFIER_NAME =
  /^$|(?:ids?|sha\d*|hash|digest|checksum|commit|rev|ref|tag|version|name|account|project|org|team|workspace|database|page|address|from)$/i;
const NO_SECRET = anyOf(
  'i',
  /^(?:.{0,3}|true|false|none|null|oauth2?|(?:en|dis)abled|required|optional)$/,
  /^(?:<.*>|your[ _-].*|x+|\*+|\[hidden\]|\$(?:[\w:]+|[({].*))$/,
  // What templates ask to have filled in.
  /^(?:[a-z_-]+[_-]here|(?:replace|change)[_-]?me|\{\{[\w .]+\}\}|op:\/\/.*)$/,
  // The file that holds a credential.
  /^(?:(?:~|\.{0,2})\/[\w./-]*|(?:[a-z]:|\.{1,2})\\.*|[\w./\\-]+\.(?:json|pem|key|p12|txt|ya?ml))$/,
);
const VARIABLE = /\$\{\w+:-([^{}]*)\}|\$\{[\w:.-]+\}|\$[A-Z_][A-Z\d_]*\b|\{(?:env|file):[^}]{1,256}\}|%[A-Z_]+%/g;

// A name, then `=` or `:` or, after a flag, the gap before the next word or list item; then the value.
const NAME = /(?<![\w-])([\w-]{1,64})/;
const JOINER = /(?:\\?["'])? ?[=:] ?|(?<=(?<![\w-])--[\w-]{1,64})(?: |["'],[\s+-]{0,64}|\n[+-]? {0,64}- )/;
const VALUE = /\\?"([^"\n]{0,4096})|'([^'\n]{0,4096})|((?:(?:Bearer|Basic|token) )?[^\s"'&;?]{0,4096})/iy;

// `-p` is more often a port or a package, so it counts only after a database's client or a user's name.
const GAP = /(?:["'],[\s+-]{0,64}["']|\n[+-]? {0,64}- | )/.source;
const SHORT_FLAG = new RegExp(`(?<![\\w-])(-p${GAP}?["']?)([^\\s"']{1,256})`, 'g');
const BEFORE_PASSWORD = anyOf(
  '',
  /(?<![\w-])(?:mysql(?:admin|dump)?|mariadb|mongosh|sshpass)(?![\w./-])[^&|;]*$/,
  new RegExp(`(?<![\\w-])(?:-u|--user(?:name)?=?)${GAP}?\\w[\\w@-]*${GAP}$`),
);
const PORT = /^(?:[\d.]+:){0,2}\d{1,5}(?:\/\w+)?$/;
const PASSWORD_ARGUMENT = /^(?:--[a-z-]*passw(?:or)?d|[A-Z_]+PASSWORD)$/;

/** Stands for a variable in text that is being judged. A default, as in `${NAME:-text}`, is literal text. */
const FILLED_IN = '\0';
const withoutVariables = (text: string): string =>
  text.replace(VARIABLE, (_, fallback?: string) => fallback || FILLED_IN);

const mayNameSecret = (name: string): boolean =>
  [SECRET_NAME, VAGUE_NAME, QUALIFIED_NAME].some((pattern) => pattern.test(name)) && !name.startsWith('--no-');

function isSecretValue(name: string, value: string, isCommandLine = false): boolean {
  if (!mayNameSecret(name)) return !IDENTIFIER_NAME.test(name) && LONG_AND_RANDOM.test(withoutVariables(value));
  const isNamed = SECRET_NAME.test(name);
  const literal = withoutVariables(value)
    .replace(/^(?:Bearer|Basic|token)(?: |$)|\\$/gi, '')
    .trim();
  const isNextFlag = name.startsWith('-') && literal.startsWith('-');
  if (literal.includes(FILLED_IN) || isNextFlag || NO_SECRET.test(literal)) return false;
  // A command line may well search for `password:`.
  if (isNamed && (!isCommandLine || PASSWORD_ARGUMENT.test(name))) return true;
  return LOOKS_RANDOM.test(literal) && (isNamed || VAGUE_NAME.test(name) || HAS_RANDOM_RUN.test(literal));
}

/** Where a text gives a name a secret value. */
function* secretValues(text: string, isCommandLine = false): Generator<[start: number, end: number]> {
  const names = new RegExp(`${NAME.source}(?:${JOINER.source})`, 'g');
  // Each word is tried as a name, also one inside a harmless value, as in `--env=API_KEY=…`.
  for (let match = names.exec(text); match; match = names.exec(text)) {
    VALUE.lastIndex = names.lastIndex;
    const value = VALUE.exec(text)!.slice(1).join('');
    if (!isSecretValue(match[1]!, value, isCommandLine)) continue;
    names.lastIndex = VALUE.lastIndex;
    yield [names.lastIndex - value.length, names.lastIndex];
  }
}

const hideShortFlagPasswords = (text: string): string =>
  text.replace(SHORT_FLAG, (whole, flag: string, value: string, at: number) => {
    const isPassword = BEFORE_PASSWORD.test(text.slice(Math.max(0, at - 300), at)) && !PORT.test(value);
    return isPassword && isSecretValue('--password', value) ? `${flag}[hidden]` : whole;
  });

/** Hides what looks like a credential in text that is about to be shown. */
export function redactSecrets(text: string): string {
  let [shown, from] = ['', 0];
  for (const [start, end] of secretValues(text)) [shown, from] = [`${shown}${text.slice(from, start)}[hidden]`, end];
  return hideShortFlagPasswords(shown + text.slice(from))
    .replace(TOKEN_SHAPES, '[hidden]')
    .replace(URL_PASSWORD, '$1[hidden]');
}

function holdsSecret(name: string, text: string): boolean {
  const literal = withoutVariables(text);
  return (
    text.search(TOKEN_SHAPES) >= 0 ||
    literal.replaceAll(FILLED_IN, '$').search(URL_PASSWORD) >= 0 ||
    !secretValues(literal, COMMAND_LINE.test(name)).next().done ||
    hideShortFlagPasswords(literal) !== literal ||
    isSecretValue(name, text)
  );
}

/** Whether a list of arguments, read as one line with its command, has a password after `-p`. */
function holdsShortFlagPassword(command: unknown, list: unknown): boolean {
  if (!Array.isArray(list)) return false;
  const line = withoutVariables([command, ...list].filter((word) => typeof word === 'string').join(' '));
  return hideShortFlagPasswords(line) !== line;
}

/** The path of the first literal credential in a server's or a hook's settings. */
export function findCredential(value: unknown, name = ''): ValuePath | undefined {
  if (typeof value === 'string' || typeof value === 'number') return holdsSecret(name, String(value)) ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    // Codex's `env_http_headers` holds the names of variables.
    if (key === 'env_http_headers') continue;
    const isList = Array.isArray(value);
    const before: unknown = isList ? value[Number(key) - 1] : undefined;
    const flag = typeof before === 'string' && /^--?[\w-]+$/.test(before) ? before : '';
    const found = findCredential(inner, isList ? flag : key);
    if (found) return [isList ? Number(key) : key, ...found];
    if (!isList && holdsShortFlagPassword((value as JsonMap).command, inner)) return [key];
  }
  return undefined;
}

/** The same for a subagent, skill or command, whose front matter may bring its own servers and hooks. */
export const findEmbeddedCredential = (values: JsonMap): ValuePath | undefined =>
  findCredential(Object.fromEntries(Object.entries(values).filter(([key]) => /^(?:mcp|hooks$)/i.test(key))));
