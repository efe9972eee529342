import type { Command } from '../command.js';
import { addCommand } from './runs/add.js';
import { applyCommand } from './runs/apply.js';
import { checkpointCommands } from './runs/checkpoints.js';
import { ledgerCommands } from './runs/ledger.js';
import { workCommands } from './runs/work.js';

export const runsCommands: Command[] = [
  addCommand,
  ...workCommands,
  applyCommand,
  ...ledgerCommands,
  ...checkpointCommands,
];
