import type { Command } from '../command.js';

export const runsCommands: Command[] = [];
