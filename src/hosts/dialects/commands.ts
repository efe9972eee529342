import { compact, type JsonMap } from '../../standard/json.js';
import type { CommandDialectId } from '../host.js';
import { BODY, bodyOf, dropOtherKeys, textOf, type Dialect, type Writing } from './dialect.js';

const ARGUMENTS = /\$ARGUMENTS(?![\w[])/g;
const FILE_ARGUMENTS = /(?<!\S)@\$ARGUMENTS(?![\w[])/g;
const NUMBERED_ARGUMENT = /\$ARGUMENTS\[\d+\]|\$\d(?![\d.,]?\d)/;
const SHELL_OUTPUT = /(?<!\S)!`([^`\n]+)`/g;
const HINTED_KEYS = ['description', 'argument-hint'];

const command = (source: JsonMap, body: string): JsonMap =>
  compact({ description: textOf(source.description), [BODY]: body });

function loseNumberedArguments(body: string, { lose }: Writing): void {
  if (NUMBERED_ARGUMENT.test(body)) lose('loss-unsupported', 'does not fill in numbered arguments');
}

function loseShellOutput(body: string, { lose }: Writing): void {
  if (body.search(SHELL_OUTPUT) >= 0) lose('loss-unsupported', 'does not run the shell commands in the text');
}

/** In YAML, the usual `argument-hint: [id]` is a list. */
const hintOf = ({ 'argument-hint': hint }: JsonMap): string | undefined =>
  Array.isArray(hint) ? `[${hint.join(', ')}]` : textOf(hint);

const withHint = (source: JsonMap, body: string): JsonMap =>
  compact({ ...command(source, body), 'argument-hint': hintOf(source) });

/** For hosts with `{{args}}`, `!{shell}` and `@{file}`, which keep the text under `bodyKey`. */
const braced = (bodyKey: string): Dialect => ({
  write(common, writing) {
    const source = bodyOf(common);
    // With its `@`, this would be read as the file `{args}`.
    const body = source.replace(FILE_ARGUMENTS, '$ARGUMENTS');
    const prompt = body.replace(ARGUMENTS, '{{args}}');
    if (/[!@]\{/.test(prompt))
      return writing.lose(
        'loss-unsupported',
        'would act on the `!{` or `@{` in the text, so it does not get the command',
      );
    dropOtherKeys(common, ['description'], writing);
    loseNumberedArguments(body, writing);
    if (body !== source)
      writing.lose('loss-unsupported', 'gets the name in `@$ARGUMENTS`, and not the text of that file');
    return {
      description: textOf(common.description),
      [bodyKey]: prompt.replace(SHELL_OUTPUT, '!{$1}'),
    };
  },
  read(native) {
    const prompt = (textOf(native[bodyKey]) ?? '').replaceAll('{{args}}', () => '$ARGUMENTS');
    return command(native, prompt.replace(/!\{([^{}`\n]+)\}/g, '!`$1`').replace(/@\{([^{}\s]+)\}/g, '@$1'));
  },
});

/** The text, for a host that fills nothing in. */
function plainText(common: JsonMap, kept: readonly string[], writing: Writing): string {
  const body = bodyOf(common);
  dropOtherKeys(common, kept, writing);
  if (body.search(ARGUMENTS) >= 0)
    writing.lose('loss-unsupported', 'sends the arguments beside the text, not in place of `$ARGUMENTS`');
  loseNumberedArguments(body, writing);
  loseShellOutput(body, writing);
  return body;
}

const COPILOT_ARGUMENTS = '${input:arguments}';

export const COMMAND_DIALECTS: Record<CommandDialectId, Dialect> = {
  claude: { write: (common) => common, read: (native) => native },
  gemini: braced('prompt'),
  qwen: braced(BODY),
  copilot: {
    write(common, writing) {
      const body = bodyOf(common).replace(ARGUMENTS, COPILOT_ARGUMENTS);
      return withHint(common, plainText({ ...common, [BODY]: body }, HINTED_KEYS, writing));
    },
    read: (native) => withHint(native, bodyOf(native).replaceAll(COPILOT_ARGUMENTS, '$ARGUMENTS')),
  },
  roo: {
    write: (common, writing) => withHint(common, plainText(common, HINTED_KEYS, writing)),
    read: (native) => withHint(native, bodyOf(native)),
  },
  cursor: {
    write: (common, writing) => ({ [BODY]: plainText(common, ['description'], writing) }),
    read: (native) => command(native, bodyOf(native)),
    meaning: bodyOf,
  },
  opencode: {
    write(common, writing) {
      dropOtherKeys(common, ['description'], writing);
      return command(common, bodyOf(common));
    },
    read: (native) => command(native, bodyOf(native)),
  },
};
