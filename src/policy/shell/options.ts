import { programOf, UNKNOWN } from './words.js';

interface OptionSyntax {
  /** The options that take the next word as their value. */
  valued?: string;
  /** Options that take no value, each with its other spellings. */
  synonyms?: string[];
  /** `-abc` is one option, not three. */
  longWithOneDash?: true;
  /** Its operands are goals, which come in any order. */
  hasGoals?: true;
}

const GIT_OPTIONS = '-C -c --git-dir --work-tree --namespace';
const GREP_OPTIONS =
  '-e -f -m -A -B -C -g --regexp --file --glob --exclude --exclude-dir --include --max-count --context';
const COPY: OptionSyntax = { valued: '-t --target-directory' };
const BUILD_TOOL: OptionSyntax = { hasGoals: true };
const PACKAGE_MANAGER: OptionSyntax = { valued: '-C --prefix --dir --cwd --filter --workspace --registry --tag' };

/** How well-known programs, and some of their subcommands, spell their options. */
const SYNTAX: Readonly<Record<string, OptionSyntax>> = {
  git: { valued: GIT_OPTIONS, synonyms: ['--no-pager -P'] },
  'git branch': { valued: GIT_OPTIONS, synonyms: ['--force -f', '--delete -d'] },
  'git clean': { valued: `${GIT_OPTIONS} -e`, synonyms: ['--force -f'] },
  'git commit': { valued: `${GIT_OPTIONS} -m -F --message --file --author --date`, synonyms: ['--no-verify -n'] },
  'git grep': { valued: `${GIT_OPTIONS} -e -A -B` },
  'git log': { valued: `${GIT_OPTIONS} -S -G -n --grep --author`, synonyms: ['--no-pager -P'] },
  'git push': { valued: `${GIT_OPTIONS} -o --repo`, synonyms: ['--force -f', '--delete -d'] },
  'git pull': { valued: GIT_OPTIONS, synonyms: ['--rebase -r'] },
  rm: { synonyms: ['--recursive -r -R', '--force -f'] },
  sed: { valued: '-e -f --expression --file', synonyms: ['--in-place -i'] },
  head: { valued: '-n -c' },
  tail: { valued: '-n -c' },
  grep: { valued: GREP_OPTIONS },
  rg: { valued: `${GREP_OPTIONS} -t -T -M --type --max-depth --max-columns --sort` },
  curl: { valued: '-d -H -o -u -X -A -w --data --data-raw --data-binary --json --header --output --request' },
  wget: { valued: '-O --output-document' },
  npm: PACKAGE_MANAGER,
  pnpm: PACKAGE_MANAGER,
  yarn: PACKAGE_MANAGER,
  gh: { valued: '-R --repo --title -t --body -b --jq -q --template' },
  cp: COPY,
  mv: COPY,
  tar: { valued: '--exclude' },
  rsync: { valued: '-e --exclude' },
  mvn: BUILD_TOOL,
  mvnw: BUILD_TOOL,
  gradle: BUILD_TOOL,
  gradlew: BUILD_TOOL,
  docker: { valued: '-H --host --context' },
  kubectl: { valued: '-n --namespace --context --kubeconfig' },
  huoban: { valued: '-C --directory --out' },
  find: { longWithOneDash: true },
  go: { longWithOneDash: true },
  java: { longWithOneDash: true },
  terraform: { longWithOneDash: true },
  tofu: { longWithOneDash: true },
};

export interface Operand {
  text: string;
  /** It follows an option that huoban does not know, so it may be that option's value. */
  mayBeValue: boolean;
  /** An option is written before it. */
  followsOption: boolean;
}

export interface Invocation {
  program: string;
  operands: Operand[];
  /** Each option in its first spelling, and once more as `option=value` if it has a value. */
  options: Set<string>;
  /** A word that is not known yet could be any option. */
  hasUnknownOptions: boolean;
  /** It has a `--`, which is all that tells `git checkout -- a` from `git checkout a`. */
  endsOptions?: true;
}

function optionNames(word: string, syntax: OptionSyntax, valued: readonly string[]): [names: string[], value?: string] {
  const equals = word.indexOf('=');
  if (word.startsWith('--') || syntax.longWithOneDash)
    return equals < 0 ? [[word]] : [[word.slice(0, equals)], word.slice(equals + 1)];
  const names: string[] = [];
  for (let at = 1; at < word.length; at++) {
    names.push(`-${word[at]}`);
    if (valued.includes(names.at(-1)!) && at + 1 < word.length) return [names, word.slice(at + 1)];
  }
  return [names];
}

function parseWith(program: string, args: readonly string[], syntax: OptionSyntax): Invocation {
  const valued = syntax.valued?.split(' ') ?? [];
  const synonyms = syntax.synonyms?.map((group) => group.split(' ')) ?? [];
  const parsed: Invocation = { program, operands: [], options: new Set(), hasUnknownOptions: false };
  let [hasEnded, mayBeValue] = [false, false];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    if (!hasEnded && word === '--') {
      [hasEnded, mayBeValue] = [true, false];
      parsed.endsOptions = true;
    } else if (hasEnded || !/^-./s.test(word)) {
      parsed.hasUnknownOptions ||= !hasEnded && word.startsWith(UNKNOWN);
      // In `cargo +nightly publish` the first word picks a toolchain.
      mayBeValue ||= !!syntax.hasGoals || (at === 0 && word.startsWith('+'));
      parsed.operands.push({ text: word, mayBeValue, followsOption: parsed.options.size > 0 });
      mayBeValue = false;
    } else {
      const [spelled, attached] = optionNames(word, syntax, valued);
      const names = spelled.map((name) => synonyms.find((group) => group.includes(name))?.[0] ?? name);
      const value = attached ?? (valued.includes(spelled.at(-1)!) ? args[++at] : undefined);
      // `--rebase=false` switches the option off.
      for (const name of value === 'false' ? names.slice(0, -1) : names) parsed.options.add(name);
      if (value !== undefined) parsed.options.add(`${names.at(-1)}=${value}`);
      parsed.hasUnknownOptions ||= names.some((name) => name.includes(UNKNOWN));
      mayBeValue = value === undefined && !synonyms.some(([name]) => name === names.at(-1));
    }
  }
  return parsed;
}

const syntaxOf = (name: string): OptionSyntax | undefined => (Object.hasOwn(SYNTAX, name) ? SYNTAX[name] : undefined);

/** Sorts a command's words into options and operands, so that their order no longer matters. */
export function parseInvocation([name, ...args]: readonly string[]): Invocation {
  const program = programOf(name);
  if (/^git-./.test(program)) return parseInvocation(['git', program.slice('git-'.length), ...args]);
  const parsed = parseWith(program, args, syntaxOf(program) ?? {});
  const finer = syntaxOf(`${program} ${parsed.operands[0]?.text}`);
  const invocation = finer ? parseWith(program, args, finer) : parsed;
  // A refspec can also spell a forced push, as `+main`, or a deletion, as `:main`.
  for (const { text } of finer === SYNTAX['git push'] ? invocation.operands : []) {
    if (text.startsWith('+')) invocation.options.add('--force');
    if (/^:./.test(text)) invocation.options.add('--delete');
  }
  return invocation;
}
