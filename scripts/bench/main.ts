// Usage: npm run bench -- [SUITE…] [--rounds N] [--repositories FOLDER]
// Prints Markdown. Each time is the median of whole processes that ran side by side, in shuffled order.
import os from 'node:os';
import { parseArgs } from 'node:util';
import { PEERS } from './peers.js';
import type { SuiteOptions } from './report.js';
import { clearScratch } from './scratch.js';
import { commands, mcp } from './suites/commands.js';
import { againstRuler, againstRulesync } from './suites/compile.js';
import { extremes, growth } from './suites/growth.js';
import { init } from './suites/init.js';

const SUITES: Record<string, (options: SuiteOptions) => void | Promise<void>> = {
  rulesync: againstRulesync,
  ruler: againstRuler,
  commands,
  mcp,
  init,
  growth,
  extremes,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' }, repositories: { type: 'string' } },
});
const names = positionals.length > 0 ? positionals : Object.keys(SUITES);
const rounds = Number(values.rounds);
if (!names.every((name) => Object.hasOwn(SUITES, name)) || !Number.isInteger(rounds) || rounds < 1) {
  console.error(`Usage: npm run bench -- [${Object.keys(SUITES).join('|')}]… [--rounds N] [--repositories FOLDER]`);
  process.exit(2);
}

const machine = `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, ${os.type()} ${os.arch()}`;
const peers = Object.values(PEERS).map(({ name, version }) => `${name} ${version}`);
console.log(`${machine}; Node ${process.versions.node}; ${peers.join('; ')}. Medians of ${rounds} rounds or more.`);

try {
  for (const name of names) await SUITES[name]!({ rounds, repositories: values.repositories });
} finally {
  clearScratch();
}
