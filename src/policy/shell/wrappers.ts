import { foundCommands } from './find.js';
import { fromPowerShell } from './powershell.js';
import { isKnown, programOf, UNKNOWN } from './words.js';

interface Wrapper {
  /** The options that take the next word as their value. */
  valued?: string;
  /** The words between its options and the command. */
  skips?: number;
  /** The options whose value is a script. */
  scripts?: string;
  /** The options whose value is a file that it reads. */
  reads?: string;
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
const PYTHON: Wrapper = { valued: '-W -X', inert: '-c' };
const CONDA: Wrapper = { valued: '-n -p --name --prefix --cwd' };
const CONTAINER: Wrapper = {
  valued: '-e -u -w -v -p --env --user --workdir --volume --name --entrypoint',
  reads: '--env-file',
  skips: 1,
};
const TIMEOUT: Wrapper = { valued: '-k -s --kill-after --signal', skips: 1 };

const alike = (names: string, wrapper: Wrapper): Record<string, Wrapper> =>
  Object.fromEntries(names.split(', ').map((name) => [name, wrapper]));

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
  timeout: { ...TIMEOUT, transparent: true },
  gtimeout: TIMEOUT,
  eval: { joins: true, transparent: true },
  sudo: { valued: '-u -g -h -p -C -D -R -T -U --user --group --chdir' },
  doas: { valued: '-u -C' },
  su: { skips: 1, scripts: '-c --command' },
  script: { valued: '-t', skips: 1, scripts: '-c --command' },
  trap: { joins: true },
  strace: { valued: '-e -o -p -s -u' },
  parallel: { valued: '-j -n -N -a --jobs', joins: true },
  dotenv: { valued: '-v', reads: '-e' },
  'direnv exec': { skips: 1 },
  'git submodule foreach': { joins: true },
  fish: { scripts: '-c --command' },
  cmd: { scripts: '/c /C /k /K //c', skips: Infinity },
  wsl: { valued: '-d -u --distribution --user --cd' },
  'nix-shell': { scripts: '--run --command', skips: Infinity },
  nix: { scripts: '-c --command', skips: Infinity },
  ionice: { valued: '-c -n' },
  caffeinate: { valued: '-t -w' },
  flock: { valued: '-w -E', skips: 1, scripts: '-c --command' },
  watch: { valued: '-n --interval', joins: true },
  xargs: { valued: '-d -E -I -L -n -P -s', reads: '-a' },
  uvx: { valued: '--from --with' },
  'uv run': { valued: '--with --python -p --project --directory --group --extra --package', reads: '--env-file' },
  node: { valued: '-r --require --import', reads: '--env-file', inert: '-e -p --eval --print' },
  ...alike('pwsh, powershell', POWERSHELL),
  ...alike('python, py', PYTHON),
  ...alike('conda run, mamba run, micromamba run', CONDA),
  ...alike('docker exec, docker compose exec, docker compose run, docker-compose exec, docker-compose run', CONTAINER),
  ...alike('npx, pnpx, bunx, npm exec, npm x, bun x', PACKAGE_RUNNER),
  // These two run a package's program when no subcommand or script has its name.
  ...alike('pnpm, yarn', PROJECT_RUNNER),
  ...alike('setsid, busybox, corepack, cross-env, winpty, rtk, xcrun, arch, git bisect run, uv tool run', {}),
  ...alike('poetry run, pipenv run, pipx run, pdm run, hatch run, pixi run, devbox run, volta run', {}),
  ...alike('bundle exec, asdf exec, pyenv exec, rbenv exec', {}),
};

/** Subcommands that run what follows `--`. */
const RUNS_REST: ReadonlyMap<string, readonly string[]> = new Map([
  ['huoban', ['exec']],
  ['mise', ['exec', 'x']],
  ['op', ['run']],
  ['doppler', ['run']],
  ['aws-vault', ['exec']],
  ['kubectl', ['exec']],
]);

/** Subcommands of pnpm and yarn, and usual scripts, that share a program's name. */
const OWN_SUBCOMMANDS = /^(?:env|format|install|ln|ls|patch|rm|test|unlink)$/;
const SHELL = /^(?:ba|z|da|k|a)?sh$/;
/** Whether a script's file may be what another command prints. */
const isStream = (file = ''): boolean => file === UNKNOWN || file.startsWith('/dev/');
export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*\+?=/.test(word);

export interface Wrapped {
  /** The commands that it runs, as words or as a script. */
  inner: (string | string[])[];
  transparent?: true;
  /** Variables that it sets for them. */
  assignments?: string[];
  /** Files that it reads itself. */
  files?: string[];
}

/** What is known of a command's standard input. */
export interface Input {
  /** Its here-document. */
  text?: string;
  /** What a `find` pipes into it. */
  files?: string[];
}

function unwrapShell(args: readonly string[], input: string | undefined): Wrapped | undefined {
  let [at, takesScript, readsInput] = [0, false, false];
  for (; /^[-+]/.test(args[at] ?? ''); at++) {
    takesScript ||= /^-[a-z]*c/i.test(args[at]!);
    readsInput ||= args[at] === '-s';
    if (/^(?:-n|--version|--help)$/.test(args[at]!)) return undefined;
    if (/^[-+][a-z]*o$|^--(?:rcfile|init-file)$/i.test(args[at]!)) at++;
  }
  if (takesScript) return { inner: [args[at] ?? UNKNOWN], transparent: true };
  if (at >= args.length || readsInput) return { inner: [input ?? UNKNOWN], transparent: true };
  return { inner: [isStream(args[at]) ? UNKNOWN : args.slice(at)] };
}

const has = (options: string | undefined, word: string): boolean => options?.split(' ').includes(word) ?? false;

/** In `-Eu me` the last letter takes the next word. In `-ume` the first takes the rest. */
function takesNextWord({ valued, reads }: Wrapper, word: string): boolean {
  const options = /^-[a-z]+$/i.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [word];
  return options.findIndex((option) => has(valued, option) || has(reads, option)) === options.length - 1;
}

function unwrapWith(wrapper: Wrapper, args: readonly string[]): Wrapped | undefined {
  const { transparent } = wrapper;
  const assignments: string[] = [];
  const files: string[] = [];
  let [at, skips] = [0, wrapper.skips ?? 0];
  for (; at < args.length; at++) {
    const word = args[at]!;
    const [option = '', attached] = word.split(/=(.*)/s);
    if (has(wrapper.inert, word)) return undefined;
    if (has(wrapper.scripts, option))
      return { inner: [[attached ?? [], args.slice(at + 1)].flat().join(' ')], transparent };
    if (has(wrapper.reads, option)) files.push(attached ?? args[at + 1] ?? '');
    if (takesNextWord(wrapper, word)) at++;
    else if (isAssignment(word)) assignments.push(word);
    else if (!word.startsWith('-') && skips-- <= 0) break;
  }
  const words = args.slice(at);
  if (words.length === 0) return undefined;
  return { inner: [wrapper.joins ? words.join(' ') : words], transparent, assignments, files };
}

/** What the wrappers of the table run. */
function unwrapListed(program: string, args: readonly string[], input: Input): Wrapped | undefined {
  const key = [2, 1, 0]
    .map((count) => [program.replace(/(?<=^python)[\d.]+$/, ''), ...args.slice(0, count)].join(' '))
    .find((candidate) => Object.hasOwn(WRAPPERS, candidate));
  if (key === undefined) return undefined;
  const wrapper = WRAPPERS[key]!;
  const wrapped = unwrapWith(wrapper, args.slice(key.split(' ').length - 1));
  const words = wrapped?.inner[0];
  if (typeof words === 'string' && wrapper === POWERSHELL && isKnown(words)) return { inner: [fromPowerShell(words)] };
  if (!Array.isArray(words)) return wrapped;
  if (program === 'xargs') words.push(...((wrapped!.files!.length === 0 && input.files) || [UNKNOWN]));
  // What an interpreter is given is a file of its own language, and an unknown one is no unknown command.
  if ((wrapper === PYTHON || program === 'node') && !isKnown(programOf(words[0]))) return undefined;
  if (wrapper === PROJECT_RUNNER) {
    if (OWN_SUBCOMMANDS.test(words[0]!)) return undefined;
    if (/^(?:exec|dlx|run)$/.test(words[0]!)) return unwrapWith(PACKAGE_RUNNER, words.slice(1));
    const inWorkspace = /^workspaces?$/.test(words[0]!) && words.slice(2);
    if (inWorkspace) return { inner: [[program, ...inWorkspace]] };
  }
  words[0] = words[0]!.replace(/(?<=.)@[\w.^~-]+$/, '');
  return wrapped;
}

/** What a command runs in its turn, if it is a wrapper. */
export function unwrap([name, ...args]: readonly string[], input: Input): Wrapped | undefined {
  const program = programOf(name);
  if (SHELL.test(program)) return unwrapShell(args, input.text);
  if (program === 'find') return { inner: foundCommands(args) };
  if (program === 'source' || program === '.') return isStream(args[0]) ? { inner: [UNKNOWN] } : undefined;
  if (program === 'env' && args.length === 0) return { inner: [['printenv']] };
  const end = args.indexOf('--');
  if (end > 0 && RUNS_REST.get(program)?.some((verb) => args.slice(0, end).includes(verb)))
    return { inner: [args.slice(end + 1)] };
  // An alias that is defined on the spot can be any command.
  if (program === 'git' && args.some((word, at) => args[at - 1] === '-c' && /^alias\./i.test(word)))
    return { inner: [UNKNOWN] };
  return unwrapListed(program, args, input);
}
