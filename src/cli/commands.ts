import type { Command } from './command.js';
import { planningCommands } from './commands/planning.js';
import { policyCommands } from './commands/policy.js';
import { runsCommands } from './commands/runs.js';
import { teamsCommands } from './commands/teams.js';
import { workspaceCommands } from './commands/workspace.js';
import { completionCommand } from './completion.js';

export const COMMANDS: readonly Command[] = [
  ...workspaceCommands,
  ...planningCommands,
  ...policyCommands,
  ...runsCommands,
  ...teamsCommands,
  completionCommand(() => COMMANDS),
];
