import type { Command } from '../command.js';

export const planningCommands: Command[] = [];
