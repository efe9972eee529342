import os from 'node:os';
import type { Permission } from '../hosts/permissions/dialect.js';
import { LAUNCHERS } from '../hosts/permissions/launchers.js';
import { judge, type Hit, type Setting } from '../policy/evaluate.js';
import { stepsOf, type Step } from '../policy/steps.js';
import type { HostId } from '../standard/envelope.js';
import { answerFor, type HookAnswer } from './answers.js';
import { actionsOf, folderOf, isRuledByHost, isTalk, type ToolCall } from './calls.js';
import { matchesNatively } from './native-match.js';
import { followed, withRealPaths } from './real-paths.js';
import { isRepair } from './repair.js';
import type { GuardRule, GuardState } from './state.js';

const MOST_QUOTED = 200;

/** Copilot and Cursor also run the hooks of Claude Code. */
function callerOf(host: HostId, { payload }: ToolCall): HostId {
  if (host !== 'claude') return host;
  if ('cursor_version' in payload) return 'cursor';
  return 'timestamp' in payload && !('permission_mode' in payload) ? 'copilot' : host;
}

function describe({ source, step, isUndecided }: Hit<GuardRule>): string {
  const { policy, file, line, rule } = source;
  const quoted = `\`${step.text.length > MOST_QUOTED ? `${step.text.slice(0, MOST_QUOTED)}…` : step.text}\``;
  const where = `${policy} (${file}${line ? `:${line}` : ''})`;
  const reason = rule.reason ? ` ${rule.reason.trim()}` : '';
  if (isUndecided) return `huoban: ${where} may restrict ${quoted}, part of which is known only when it runs.${reason}`;
  return `huoban: ${where} ${rule.effect === 'deny' ? 'denies' : 'requires approval for'} ${quoted}.${reason}`;
}

/** Whether one of the host's own rules is sure to put the call before the person. */
function hostWillAsk(asks: readonly Permission[], call: ToolCall, steps: readonly Step[], setting: Setting): boolean {
  // Codex takes a script with anything but plain commands in it as one unknown command.
  const isPlain = steps.every(
    ({ command, isRedirection }) => !isRedirection && (!command || command.plainText || command.isWrapped),
  );
  const seen = isRuledByHost(call) ? steps : steps.filter(({ tool }) => tool !== undefined);
  return isPlain && asks.some((ask) => seen.some((step) => matchesNatively(ask, step, setting)));
}

export const hookCanAsk = (host: HostId, { command, isRedirection }: Step): boolean =>
  LAUNCHERS[host]!.asksAbout.includes(command || isRedirection ? 'command' : 'write');

function adviceOn({ step: { command, path: file, domain }, isUndecided }: Hit<GuardRule>): string {
  const otherwise = 'If that is blocked too, ask the person to do it themselves.';
  if (isUndecided) return `Write it out, with no variable, glob or piped input in place of a name. ${otherwise}`;
  if (!command || file || domain) return 'Ask the person to do it themselves.';
  return `Run it as one plain command, with no wrapper, variable or redirection, so that the host can ask. ${otherwise}`;
}

/** The guard's answer to one tool call. */
export function guardCall(state: GuardState, hookedHost: HostId, call: ToolCall, root: string): HookAnswer {
  const host = callerOf(hookedHost, call);
  // Cursor has a hook of its own, which can ask, and that one answers.
  if (host === 'cursor' && hookedHost !== host && state.asks.cursor) return answerFor(host, 'none');
  const setting = { root, cwd: followed(folderOf(call)), home: os.homedir(), host };
  const tools = state.rules.flatMap(({ rule }) => rule.when.tools ?? []);
  const steps = actionsOf(call, host, tools).flatMap((action) => stepsOf(action, setting));
  if (state.broken) {
    const { problem, files } = state.broken;
    if (isTalk(call) || isRepair(steps, root, files)) return answerFor(host, 'none');
    const advice =
      'Until it is mended, only that file may be edited. `huoban validate` shows every fault, and its remedy.';
    return answerFor(host, 'deny', `huoban blocks this call because it cannot read the Policy: ${problem} ${advice}`);
  }
  const {
    effect,
    hits: [hit],
  } = judge(state.rules, withRealPaths(steps), setting);
  if (!hit) return answerFor(host, 'none');
  if (effect === 'deny') return answerFor(host, 'deny', describe(hit));
  if (hookCanAsk(host, hit.step)) return answerFor(host, 'ask', describe(hit));
  if (hostWillAsk(state.asks[host] ?? [], call, steps, setting)) return answerFor(host, 'none');
  return answerFor(host, 'deny', `${describe(hit)} This host's hook cannot ask for approval. ${adviceOn(hit)}`);
}
