import { joinCommand, UNKNOWN } from './words.js';

/** For each program, the cmdlets and aliases that do its job. `:` stands for those that open no file. */
const PROGRAMS: Readonly<Record<string, string>> = {
  cat: 'get-content gc type import-csv',
  grep: 'select-string sls',
  tee: 'set-content add-content ac clear-content out-file new-item ni tee-object',
  rm: 'remove-item ri del erase rd rmdir',
  cp: 'copy-item copy cpi',
  mv: 'move-item move mi rename-item ren',
  cd: 'set-location sl push-location',
  curl: 'invoke-webrequest iwr invoke-restmethod irm',
  eval: 'invoke-expression iex',
  ':': 'test-path get-childitem gci dir get-item resolve-path join-path split-path write-host write-output where-object select-object if elseif else foreach for while switch try catch finally function param',
};
const SWITCHES: ReadonlyMap<string, string> = new Map([
  ['-recurse', '-r'],
  ['-force', '-f'],
]);
/** The parameters whose value is no file. */
const VALUED = /^-(?:value|encoding|itemtype|erroraction|ea|totalcount|tail|head|first|method|body|context|exclude)$/i;

const TOKEN =
  /<#.*?#>|#[^\n]*|`\r?\n|@(['"])\r?\n.*?\n\1@|&&|\|\||[$@]?\(|@?\{|[;|\n)}&]|\$[\w:]+\+?=|[\d*]?>>?(?:&\d)?|(?:'[^']*'|"(?:`.|[^"`])*"|`.|\$\{[^}]*\}|[^\s;|&(){}>,'"`])+/gs;
const SEPARATOR = /^(?:&&|\|\||[$@]?\(|@?\{|[;|\n)}])$/;
const CALL = /^[&.]$/;

const programFor = (cmdlet: string): string | undefined =>
  Object.keys(PROGRAMS).find((program) => PROGRAMS[program]!.split(' ').includes(cmdlet.toLowerCase()));

const expanded = (text: string): string =>
  text
    .replace(/^\$(?:home|env:userprofile)\b/i, '~')
    .replace(/^\$pwd\b/i, '.')
    .replace(/\$(?:\{[^}]*\}|\(.*\)|[\w:]+)/gs, UNKNOWN);

function wordOf(token: string): string {
  if (/^@['"]/.test(token)) return token[1] === '"' ? expanded(token.slice(2, -2)) : token.slice(2, -2);
  const unquoted = token.replace(
    /'([^']*)'|"((?:`.|[^"`])*)"|[^'"]+/gs,
    (text, single?: string, double?: string) => single ?? expanded(double ?? text),
  );
  return unquoted.replace(/`(.)/gs, '$1').replaceAll('\\', '/');
}

function cmdletWords(program: string, args: readonly string[]): string[] {
  const kept = args.filter((_, at) => !VALUED.test(args[at - 1] ?? ''));
  const given = (name: RegExp): string[] => kept.filter((_, at) => name.test(kept[at - 1] ?? ''));
  const [first, last] = [given(/^-pattern$/i), given(/^-(?:destination|newname)$/i)];
  const others = kept.filter((word) => !word.startsWith('-') && !first.includes(word) && !last.includes(word));
  const switches = kept.flatMap((word) => SWITCHES.get(word.toLowerCase()) ?? (/^-[rf]+$/.test(word) ? word : []));
  return [program, ...switches, ...first, ...others, ...last];
}

function statementOf(tokens: readonly string[]): string {
  const assigned = /^[$[]/.test(tokens[0] ?? '') ? tokens.findIndex((token) => token.endsWith('=')) : -1;
  const rest = tokens.slice(tokens[0] === 'return' ? 1 : assigned + 1);
  const isRedirection = (at: number): boolean => /^[\d*]?>>?$/.test(rest[at] ?? '');
  const targets = rest.filter((token, at) => isRedirection(at - 1) && !/^\$null$/i.test(token)).map(wordOf);
  const own = rest.filter((token, at) => !/^[\d*]?>/.test(token) && !isRedirection(at - 1));
  // What starts with a variable, a type, a string, an operator or a member is a value, and runs nothing.
  const isValue = /^(?:[$@'"[!\d+-]|\.\w)/.test(own[0] ?? '$');
  const [name = ':', ...args] = isValue ? [] : own.slice(CALL.test(own[0]!) ? 1 : 0).map(wordOf);
  const program = programFor(name);
  const words =
    program === 'eval' ? [program, args.at(-1) ?? UNKNOWN] : program ? cmdletWords(program, args) : [name, ...args];
  const inBash = (word: string): string =>
    word
      .split(UNKNOWN)
      .map((piece) => piece && joinCommand([piece]))
      .join('${_}') || "''";
  return [...words.map(inBash), ...targets.map((target) => `> ${inBash(target)}`)].join(' ');
}

function commandsOf(script: string): string[] {
  const statements: string[][] = [[]];
  const inStrings: string[] = [];
  for (const token of script.match(TOKEN) ?? []) {
    // A parenthesis among a command's words gives it a value.
    if (/^[$@]?\($/.test(token) && statements.at(-1)!.length > 0) statements.at(-1)!.push('$_');
    if (SEPARATOR.test(token)) statements.push([]);
    else if (!/^(?:<?#|`\r?\n)/.test(token)) statements.at(-1)!.push(token);
    if (/^@?"/.test(token)) inStrings.push(...(token.match(/(?<=\$\()[^()]*/g) ?? []));
  }
  return [...statements.filter((tokens) => tokens.length > 0).map(statementOf), ...inStrings.flatMap(commandsOf)];
}

/** Whether a command is only a program and its words, which both shells read alike. */
function isAlike(command: string): boolean {
  const name = /^ *(?!return )([a-z][\w.-]*)(?: [\w .:=/'"-]*)?$/i.exec(command)?.[1];
  return name !== undefined && !programFor(name);
}

/** The commands of a PowerShell script as Bash. Control flow is dropped, since every branch is judged. */
export function fromPowerShell(script: string): string {
  if (script.split(/&&|;/).every(isAlike)) return script;
  // The braces keep a rewritten command from passing for one that a host's own rule would match.
  return `{ ${commandsOf(script).join('\n') || ':'}\n}`;
}
