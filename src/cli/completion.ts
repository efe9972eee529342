import { refuse } from '../diagnostics/diagnostic.js';
import { listOf } from '../diagnostics/wording.js';
import { HOST_IDS, packNames } from '../index.js';
import { groupBy } from '../standard/json.js';
import { COMMON_OPTIONS, defineCommand, optionsOf, type Command, type Option } from './command.js';

/** What may follow the words `name`. With no `words`, the shell offers files. */
interface Menu {
  name: string;
  words: [word: string, summary: string][];
  options: [name: string, option: Option][];
}

/** The words that a placeholder such as `HOST` stands for, where they are the same in every project. */
function wordsFor(placeholder = ''): readonly string[] {
  const name = placeholder.replace(/^\[|\]$/g, '');
  return name === 'HOST' ? HOST_IDS : name === 'PACK' ? packNames() : name === 'SHELL' ? [...SHELLS.keys()] : [];
}

const choicesOf = ({ choices, value }: Option): readonly string[] => choices ?? wordsFor(value);

function menusOf(commands: readonly Command[]): Menu[] {
  const byFirstWord = [...groupBy(commands, ({ name }) => name.split(' ')[0]!)];
  const lastWord = ({ name }: Command): string => name.split(' ').at(-1)!;
  const groups = byFirstWord.filter(([word, [first]]) => first.name !== word);
  const options = Object.entries(COMMON_OPTIONS);
  const top = byFirstWord.map(([word, members]): [string, string] => [
    word,
    members[0].name === word || members.length === 1 ? members[0].summary : members.map(lastWord).join(', '),
  ]);
  return [
    { name: '', words: top, options },
    ...groups.map(([name, members]): Menu => ({
      name,
      words: members.map((one) => [lastWord(one), one.summary]),
      options,
    })),
    ...commands.map((command): Menu => ({
      name: command.name,
      words: wordsFor(command.arguments).map((word) => [word, '']),
      options: Object.entries(optionsOf(command)),
    })),
  ];
}

// Closing the quotes around a quote works alike in all three shells.
const quote = (text: string): string => `'${text.replaceAll('\\', '/').replaceAll("'", `'"'"'`)}'`;

const flagsOf = ([name, { short }]: [string, Option]): string[] => [`--${name}`, ...(short ? [`-${short}`] : [])];

const commandNames = (menus: Menu[]): string[] => menus.slice(1).map(({ name }) => quote(name));

/** The part that bash and zsh share. It sets `offers` from the array `typed` and the word `current`. */
function chooseOffers(menus: Menu[], offer: (word: string, summary: string) => string): string {
  const branch = (pattern: string, offers: string[]): string =>
    `    ${pattern}) offers=(${offers.map(quote).join(' ')}) ;;`;
  const afterOption = menus.flatMap(({ name, options }) =>
    options
      .filter(([, { value }]) => value)
      .map((named) =>
        branch(
          flagsOf(named)
            .map((flag) => `${quote(`${name}/${flag}/`)}*`)
            .join('|'),
          [...choicesOf(named[1])],
        ),
      ),
  );
  const otherwise = menus.flatMap(({ name, options, words }) => [
    branch(
      `${quote(`${name}/`)}*/-`,
      options.map(([flag, { summary }]) => offer(`--${flag}`, summary)),
    ),
    ...(words.length > 0
      ? [
          branch(
            `${quote(`${name}/`)}*`,
            words.map(([word, summary]) => offer(word, summary)),
          ),
        ]
      : []),
  ]);
  return `  local name= previous= word
  for word in "\${typed[@]}"; do
    [[ $word == '=' ]] && continue
    [[ $previous == -C || $previous == --directory ]] || case "\${name:+$name }$word" in
      ${commandNames(menus).join('|')}) name="\${name:+$name }$word" ;;
    esac
    previous=$word
  done
  case "$name/$previous/\${current:0:1}" in
${[...afterOption, ...otherwise].join('\n')}
  esac`;
}

const bash = (menus: Menu[]): string => `_huoban() {
  local current=\${COMP_WORDS[COMP_CWORD]} typed=("\${COMP_WORDS[@]:1:COMP_CWORD-1}") offers=()
${chooseOffers(menus, (word) => word)}
  COMPREPLY=()
  for word in "\${offers[@]}"; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
  return 0
}
complete -o default -F _huoban huoban
`;

const zsh = (menus: Menu[]): string => `#compdef huoban
_huoban() {
  local current=$words[CURRENT]
  local -a typed=("\${(@)words[2,CURRENT-1]}") offers=()
${chooseOffers(menus, (word, summary) => `${word}:${summary}`)}
  if (( $#offers )); then _describe huoban offers; else _files; fi
}
if [[ $funcstack[1] == _huoban ]]; then _huoban "$@"; else compdef _huoban huoban; fi
`;

function fishMenu({ name, words, options }: Menu): string[] {
  const start = `complete -c huoban -n "__huoban_at '${name}'"`;
  return [
    ...words.map(([word, summary]) => `${start} -f -a ${word} -d ${quote(summary)}`),
    ...options.map(([flag, option]) => {
      const { short, value, summary } = option;
      const choices = choicesOf(option);
      const takes = choices.length > 0 ? ` -x -a ${quote(choices.join(' '))}` : value ? ' -r -F' : '';
      return `${start} -l ${flag}${short ? ` -s ${short}` : ''}${takes} -d ${quote(summary)}`;
    }),
  ];
}

const fish = (menus: Menu[]): string => `function __huoban_at
  set -l name
  set -l previous ''
  for word in (commandline -opc)[2..-1]
    if not contains -- $previous -C --directory; and contains -- (string join -- ' ' $name $word) ${commandNames(menus).join(' ')}
      set -a name $word
    end
    set previous $word
  end
  test "$name" = "$argv[1]"
end
${menus.flatMap(fishMenu).join('\n')}
`;

const SHELLS: ReadonlyMap<string, (menus: Menu[]) => string> = new Map(Object.entries({ bash, zsh, fish }));

/** `completion` describes the table that it is in, so it is given the table late. */
export const completionCommand = (commands: () => readonly Command[]): Command =>
  defineCommand({
    name: 'completion',
    arguments: 'SHELL',
    summary: 'Print the completion script for bash, zsh or fish',
    run: ({ args: [shell] }) => {
      const script = SHELLS.get(shell!.toLowerCase());
      if (!script)
        refuse(
          'usage',
          `There is no completion for "${shell}".`,
          undefined,
          `Use ${listOf([...SHELLS.keys()], 'or')}.`,
        );
      return { ok: true, diagnostics: [], result: { script: script(menusOf(commands())) } };
    },
    text: ({ script }) => script,
  });
