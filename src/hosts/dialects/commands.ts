import { compact, type JsonMap } from '../../standard/json.js';
import type { CommandDialectId } from '../host.js';
import { BODY, bodyOf, dropOtherKeys, textOf, type Dialect, type Writing } from './dialect.js';

const ARGUMENTS = /\$ARGUMENTS(?![\w[])/g;
const NUMBERED_ARGUMENT = /\$ARGUMENTS\[\d+\]|\$\d(?![\d.,]?\d)/;
const SHELL_OUTPUT = /(?<!\S)!`([^`\n]+)`/g;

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

export const COMMAND_DIALECTS: Record<CommandDialectId, Dialect> = {
  claude: { write: (common) => common, read: (native) => native },
  gemini: {
    write(common, writing) {
      const body = bodyOf(common);
      if (/[!@]\{/.test(body))
        return writing.lose(
          'loss-unsupported',
          'would act on the `!{` or `@{` in the text, so it does not get the command',
        );
      dropOtherKeys(common, ['description'], writing);
      loseNumberedArguments(body, writing);
      return {
        description: textOf(common.description),
        prompt: body.replace(ARGUMENTS, '{{args}}').replace(SHELL_OUTPUT, '!{$1}'),
      };
    },
    read(native) {
      const prompt = (textOf(native.prompt) ?? '').replaceAll('{{args}}', () => '$ARGUMENTS');
      return command(native, prompt.replace(/!\{([^{}`\n]+)\}/g, '!`$1`').replace(/@\{([^{}\s]+)\}/g, '@$1'));
    },
  },
  copilot: {
    write(common, writing) {
      const body = bodyOf(common);
      dropOtherKeys(common, ['description', 'argument-hint'], writing);
      loseNumberedArguments(body, writing);
      loseShellOutput(body, writing);
      return {
        ...command(
          common,
          body.replace(ARGUMENTS, () => '${input:arguments}'),
        ),
        'argument-hint': hintOf(common),
      };
    },
    read: (native) =>
      compact({
        ...command(
          native,
          bodyOf(native).replaceAll('${input:arguments}', () => '$ARGUMENTS'),
        ),
        'argument-hint': hintOf(native),
      }),
  },
  cursor: {
    write(common, writing) {
      const body = bodyOf(common);
      dropOtherKeys(common, ['description'], writing);
      if (body.search(ARGUMENTS) >= 0)
        writing.lose('loss-unsupported', 'sends the arguments after the text, not in place of `$ARGUMENTS`');
      loseNumberedArguments(body, writing);
      loseShellOutput(body, writing);
      return { [BODY]: body };
    },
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
