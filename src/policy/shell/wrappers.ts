import { isKnown, programOf, UNKNOWN } from './words.js';

interface Wrapper {
  /** The options that take the next word as their value. */
  valued?: string;
  /** The words between its options and the command. */
  skips?: number;
  /** The options whose value is a script. */
  scripts?: string;
  /** With one of these options it runs nothing. */
  inert?: string;
  /** It adds nothing to the command, so an allow of the command covers it too. */
  transparent?: true;
  /** It hands its words to a shell. */
  joins?: true;
}

const PACKAGE_RUNNER: Wrapper = { valued: '-p --package', scripts: '-c --call' };
const POWERSHELL: Wrapper = { scripts: '-c -Command -command', skips: Infinity };
const PROJECT_RUNNER: Wrapper = { valued: '-C --dir --cwd --prefix --filter -F --workspace' };

/** Programs, and subcommands, that run the command which follows their options. */
const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  env: { valued: '-u -C --unset --chdir', scripts: '-S --split-string', transparent: true },
  command: { inert: '-v -V', transparent: true },
  builtin: { transparent: true },
  exec: { valued: '-a', transparent: true },
  time: { valued: '-f -o', transparent: true },
  nice: { valued: '-n --adjustment', transparent: true },
  nohup: { transparent: true },
  stdbuf: { valued: '-i -o -e', transparent: true },
  timeout: { valued: '-k -s --kill-after --signal', skips: 1, transparent: true },
  eval: { joins: true, transparent: true },
  sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group --chdir' },
  doas: { valued: '-u -C' },
  su: { skips: 1, scripts: '-c --command' },
  script: { valued: '-t', skips: 1, scripts: '-c --command' },
  trap: { joins: true },
  strace: { valued: '-e -o -p -s -u' },
  parallel: { valued: '-j -n -N -a --jobs', joins: true },
  dotenv: { valued: '-e -v' },
  'direnv exec': { skips: 1 },
  'git bisect run': {},
  'git submodule foreach': { joins: true },
  fish: { scripts: '-c --command' },
  pwsh: POWERSHELL,
  powershell: POWERSHELL,
  cmd: { scripts: '/c /C /k /K //c', skips: Infinity },
  setsid: {},
  ionice: { valued: '-c -n' },
  caffeinate: { valued: '-t -w' },
  busybox: {},
  corepack: {},
  'cross-env': {},
  flock: { valued: '-w -E', skips: 1, scripts: '-c --command' },
  watch: { valued: '-n --interval', joins: true },
  xargs: { valued: '-a -d -E -I -L -n -P -s' },
  npx: PACKAGE_RUNNER,
  pnpx: PACKAGE_RUNNER,
  bunx: PACKAGE_RUNNER,
  uvx: { valued: '--from --with' },
  'npm exec': PACKAGE_RUNNER,
  'npm x': PACKAGE_RUNNER,
  'bun x': PACKAGE_RUNNER,
  // These two run a package's program when no subcommand or script has its name.
  pnpm: PROJECT_RUNNER,
  yarn: PROJECT_RUNNER,
  'uv run': { valued: '--with --python -p --project' },
  'poetry run': {},
  'pipenv run': {},
  'bundle exec': {},
  python: { valued: '-W -X', inert: '-c' },
  python3: { valued: '-W -X', inert: '-c' },
  node: { valued: '-r --require --import', inert: '-e -p --eval --print' },
};

/** Subcommands that run what follows `--`. */
const RUNS_REST: ReadonlyMap<string, readonly string[]> = new Map([
  ['huoban', ['exec']],
  ['mise', ['exec', 'x']],
  ['op', ['run']],
  ['doppler', ['run']],
  ['aws-vault', ['exec']],
]);

/** Subcommands of pnpm and yarn that share a program's name. */
const OWN_SUBCOMMANDS = /^(?:env|install|ln|ls|patch|rm|test|unlink)$/;
const SHELL = /^(?:ba|z|da|k|a)?sh$/;
export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*\+?=/.test(word);

export interface Wrapped {
  /** The commands that it runs, as words or as a script. */
  inner: (string | string[])[];
  transparent?: true;
  /** Variables that it sets for them. */
  assignments?: string[];
}

function unwrapShell(args: readonly string[], input: string | undefined): Wrapped | undefined {
  let [at, takesScript, readsInput] = [0, false, false];
  for (; /^[-+]/.test(args[at] ?? ''); at++) {
    takesScript ||= /^-[a-z]*c/i.test(args[at]!);
    readsInput ||= args[at] === '-s';
    if (/^[-+][a-z]*o$|^--(?:rcfile|init-file)$/i.test(args[at]!)) at++;
  }
  if (takesScript) return { inner: [args[at] ?? UNKNOWN], transparent: true };
  if (args.includes('--version') || args.includes('--help')) return undefined;
  if (at >= args.length || readsInput) return { inner: [input ?? UNKNOWN], transparent: true };
  return { inner: [args.slice(at)] };
}

function unwrapFind(args: readonly string[]): Wrapped {
  const inner: string[][] = [];
  let current: string[] | undefined;
  for (const word of args) {
    if (word === ';' || word === '+') current = undefined;
    else if (current) current.push(word.replaceAll('{}', `./${UNKNOWN}`));
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) inner.push((current = []));
  }
  return { inner };
}

function unwrapWith(wrapper: Wrapper, args: readonly string[]): Wrapped | undefined {
  const { transparent } = wrapper;
  const has = (options: string | undefined, word: string): boolean => options?.split(' ').includes(word) ?? false;
  // In `-Eu me` the last letter takes the next word. In `-ume` the first takes the rest.
  const takesNext = (word: string): boolean =>
    /^-[a-z]+$/i.test(word)
      ? word
          .slice(1)
          .split('')
          .findIndex((letter) => has(wrapper.valued, `-${letter}`)) ===
        word.length - 2
      : has(wrapper.valued, word);
  const assignments: string[] = [];
  let [at, skips] = [0, wrapper.skips ?? 0];
  for (; at < args.length; at++) {
    const word = args[at]!;
    const [option = '', attached] = word.split(/=(.*)/s);
    if (has(wrapper.inert, word)) return undefined;
    if (has(wrapper.scripts, option))
      return { inner: [[attached ?? [], args.slice(at + 1)].flat().join(' ')], transparent };
    if (takesNext(word)) at++;
    else if (isAssignment(word)) assignments.push(word);
    else if (!word.startsWith('-') && skips-- <= 0) break;
  }
  const words = args.slice(at);
  if (words.length === 0) return undefined;
  return { inner: [wrapper.joins ? words.join(' ') : words], transparent, assignments };
}

/** What a command runs in its turn, if it is a wrapper. `input` is its here-document. */
export function unwrap([name, ...args]: readonly string[], input?: string): Wrapped | undefined {
  const program = programOf(name);
  if (SHELL.test(program)) return unwrapShell(args, input);
  if (program === 'find') return unwrapFind(args);
  if (program === 'source' || program === '.') return args[0] === UNKNOWN ? { inner: [UNKNOWN] } : undefined;
  const end = args.indexOf('--');
  if (end > 0 && RUNS_REST.get(program)?.some((verb) => args.slice(0, end).includes(verb)))
    return { inner: [args.slice(end + 1)] };
  // An alias that is defined on the spot can be any command.
  if (program === 'git' && args.some((word, at) => args[at - 1] === '-c' && /^alias\./i.test(word)))
    return { inner: [UNKNOWN] };
  const key = [2, 1, 0]
    .map((count) => [program, ...args.slice(0, count)].join(' '))
    .find((candidate) => Object.hasOwn(WRAPPERS, candidate));
  if (key === undefined) return undefined;
  const wrapped = unwrapWith(WRAPPERS[key]!, args.slice(key.split(' ').length - 1));
  const words = wrapped?.inner[0];
  if (!Array.isArray(words)) return wrapped;
  if (program === 'xargs') words.push(UNKNOWN);
  // What an interpreter is given is a file of its own language, and an unknown one is no unknown command.
  if (/^(?:node|python3?)$/.test(program) && !isKnown(programOf(words[0]))) return undefined;
  if (WRAPPERS[key] === PROJECT_RUNNER && OWN_SUBCOMMANDS.test(words[0]!)) return undefined;
  if (WRAPPERS[key] === PROJECT_RUNNER && /^(?:exec|dlx|run)$/.test(words[0]!))
    return unwrapWith(PACKAGE_RUNNER, words.slice(1));
  words[0] = words[0]!.replace(/(?<=.)@[\w.^~-]+$/, '');
  return wrapped;
}
