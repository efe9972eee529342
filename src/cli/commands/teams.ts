import type { Command } from '../command.js';

export const teamsCommands: Command[] = [];
