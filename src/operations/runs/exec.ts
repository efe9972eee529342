import { finding, refuse, refuseOnErrors, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { Disk } from '../../files/disk.js';
import { LOCAL } from '../../files/paths.js';
import { realPath, typedPath } from '../../files/root.js';
import type { Action } from '../../policy/steps.js';
import { requireRunning } from '../../run/commands.js';
import { execute } from '../../run/execute.js';
import { append, type Ledger } from '../../run/ledger.js';
import { projectHash } from '../../run/project-hash.js';
import { recordNamed } from '../../run/records.js';
import { shownCommand } from '../../run/shown-command.js';
import { inHand, type RunState } from '../../run/state.js';
import { hashValue } from '../../standard/hash.js';
import { compact } from '../../standard/json.js';
import type { Evidence } from '../../standard/kinds/run-progress.js';
import { asyncOperation, type Outcome } from '../outcome.js';
import { changeRun, readLedger, type RunOptions } from './change.js';
import { reasonToAsk } from './permissions.js';

export interface ExecOptions extends RunOptions {
  /** The program and its arguments. No shell reads them. */
  command: string[];
  /** The name that the stage's checks know the evidence by. */
  label?: string;
  /** The findings that the command verifies. */
  findings?: string[];
  onOutput?: (chunk: Uint8Array, stream: 'stdout' | 'stderr') => void;
}

export interface ExecResult extends Evidence {
  /** The git-ignored file that holds what it printed. */
  log: string;
}

function findingId(state: RunState, id: string): string {
  const record = recordNamed(state, id);
  return record?.type === 'finding' ? record.id : refuse('invalid-record', `The Run has no finding "${id}".`);
}

/** Where a rule asks, the command opens a Checkpoint, and an approval lets it run once. */
function admit(ledger: Ledger, { command, cwd }: ExecOptions, shown: string): Diagnostic[] {
  const { disk, state } = ledger;
  requireRunning(state);
  const actions: Action[] = [{ type: 'command', command }];
  const reason = reasonToAsk(ledger, {
    actions,
    what: `\`${shown}\``,
    caller: 'huoban run exec',
    cwd: realPath(cwd ?? '.'),
  });
  if (reason === undefined) return [];
  const grant = hashValue([typedPath(disk.root, cwd, '.'), command]);
  if (state.grants.has(grant)) {
    append(ledger, { type: 'used', grant });
    return [];
  }
  append(ledger, { type: 'requested', grant, reason: `Run \`${shown}\`? ${reason}`.trim() });
  const hint = `Once a person has approved it with \`huoban checkpoint approve ${state.name}\`, run this again.`;
  return [
    finding('checkpoint-pending', `\`${shown}\` needs approval, so it was not run. ${reason}`.trim(), undefined, hint),
  ];
}

/** Runs the caller's command after a Policy check, and records its exit code and what it ran against. */
export function execInRun(options: ExecOptions): Promise<Outcome<ExecResult>> {
  return asyncOperation(options, async () => {
    const { command: argv, cwd, label, onOutput } = options;
    if (!argv[0]) refuse('usage', 'There is no command to run.', undefined, 'Give it after --.');
    const command = shownCommand(argv);
    const { disk, state } = readLedger(options);
    const findings = options.findings?.map((id) => findingId(state, id));
    const target = { cwd, run: state.name };
    refuseOnErrors(changeRun(target, (ledger) => admit(ledger, options, command)).diagnostics!);
    const log = `${LOCAL}/evidence/${state.name}/${Date.now()}-${process.pid}.log`;
    const before = projectHash(disk);
    const launch = {
      argv,
      root: disk.root,
      cwd: realPath(cwd ?? '.'),
      log: disk.absolute(disk.resolve(log)),
      onOutput,
    };
    const ran = await execute(launch);
    const { stage } = inHand(state);
    const evidence = compact({
      command,
      label,
      findings,
      stage: stage.id,
      step: state.step,
      projectHash: before,
      ...ran,
    });
    const { result } = changeRun(target, (ledger) => append(ledger, { type: 'executed', evidence }));
    const diagnostics: Diagnostic[] = [];
    const hint = stage.readOnly ? `Stage ${stage.id} is read-only. If the project is at fault, report it.` : undefined;
    if (ran.exitCode !== 0)
      diagnostics.push(finding('command-failed', `\`${command}\` exited with ${ran.exitCode}.`, undefined, hint));
    else if (projectHash(new Disk(disk.root)) !== before)
      diagnostics.push(finding('evidence-stale', `The project changed while \`${command}\` ran.`));
    return { result: { ...result.status!.evidence!.at(-1)!, log }, diagnostics };
  });
}
