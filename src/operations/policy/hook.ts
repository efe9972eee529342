import path from 'node:path';
import { refuse } from '../../diagnostics/diagnostic.js';
import { didYouMean, listOf } from '../../diagnostics/wording.js';
import { findRoot, realPath } from '../../files/root.js';
import { answerFor, type HookAnswer } from '../../guard/answers.js';
import { parseCall, textsOf, type ToolCall } from '../../guard/calls.js';
import { guardCall } from '../../guard/guard.js';
import { HOOKED_HOSTS, hookedHost } from '../../hosts/permissions/launchers.js';
import type { HostId } from '../../standard/envelope.js';
import { operation, type CommonOptions, type Outcome } from '../outcome.js';
import { refreshGuardState } from './guard-state.js';

export interface HookOptions extends CommonOptions {
  host: string;
  /** What the host sends its pre-tool hook: one JSON object. */
  input: string;
}

const requireHookedHost = (name: string): HostId =>
  hookedHost(name) ??
  refuse(
    'usage',
    `There is no hook for "${name}".`,
    undefined,
    didYouMean(name, HOOKED_HOSTS) ?? `Use ${listOf(HOOKED_HOSTS, 'or')}.`,
  );

function readCall(input: string): ToolCall {
  try {
    return parseCall(input);
  } catch (error) {
    return refuse(
      'usage',
      `The hook's input is not a tool call: ${(error as Error).message}.`,
      undefined,
      'A host sends it as JSON.',
    );
  }
}

/** Answers a host's pre-tool hook. It only ever blocks or asks. */
export function hook(options: HookOptions): Outcome<HookAnswer> {
  return operation(options, () => {
    const host = requireHookedHost(options.host);
    const call = readCall(options.input);
    const cwd = realPath(options.cwd ?? '.');
    call.payload.cwd = path.resolve(cwd, textsOf(call.payload.cwd)[0] ?? '.');
    const root = findRoot(cwd) ?? findRoot(call.payload.cwd as string);
    if (root === undefined) return { result: answerFor(host, 'none') };
    const result = guardCall(refreshGuardState(realPath(root)), host, call, realPath(root));
    return { result, ok: result.decision === 'none' };
  });
}
