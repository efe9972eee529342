import type { HostId } from '../standard/envelope.js';

/** What a hook process prints, and how it exits. */
export interface HookAnswer {
  /** The guard never allows: `none` leaves the call to the host. */
  decision: 'none' | 'ask' | 'deny';
  exitCode: 0 | 2;
  stdout: string;
  stderr: string;
}

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** Says a decision as a host understands it. */
export function answerFor(host: HostId, decision: HookAnswer['decision'], reason = ''): HookAnswer {
  const quiet = { decision, exitCode: 0, stdout: '', stderr: '' } as const;
  if (decision === 'none') return host === 'cursor' ? { ...quiet, stdout: line({}) } : quiet;
  const verdict = { permissionDecision: decision, permissionDecisionReason: reason };
  const hookSpecificOutput = { hookEventName: 'PreToolUse', ...verdict };
  // Copilot drops the reason of a hook that exits with 2. Its CLI reads the outer keys, and VS Code the inner.
  if (host === 'copilot') return { ...quiet, stdout: line({ ...verdict, hookSpecificOutput }) };
  const forCursor =
    host === 'cursor' ? line({ permission: decision, user_message: reason, agent_message: reason }) : '';
  if (decision === 'ask') return { ...quiet, stdout: forCursor || line({ hookSpecificOutput }) };
  return { decision, exitCode: 2, stdout: forCursor, stderr: `${reason}\n` };
}
