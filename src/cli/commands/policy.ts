import type { Command } from '../command.js';

export const policyCommands: Command[] = [];
