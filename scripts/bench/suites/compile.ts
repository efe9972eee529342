import { huoban, measure, run, type Job } from '../measure.js';
import { peer } from '../peers.js';
import { huobanRules, rulerRules, rulesyncRules } from '../projects.js';
import { atLeast, atMost, cost, table, type SuiteOptions } from '../report.js';
import { resetter, scratch } from '../scratch.js';

const RULE_COUNTS = [10, 200, 2000];

type Modes = Record<'fresh' | 'unchanged' | 'check', Job>;

/** `fresh` starts with no output, lock or cache. Each mode leaves the outputs that the others need. */
function modesOf(write: Job, checkFlag: string): Modes {
  const fresh = { ...write, prepare: resetter(write.cwd) };
  run(fresh);
  return { fresh, unchanged: write, check: { ...write, args: [...write.args, checkFlag] } };
}

export function againstRulesync({ rounds }: SuiteOptions): void {
  const columns = ['Rules', 'Mode', 'huoban', 'rulesync', 'Speed (at least 10×)', 'Memory (at most 0.5×)'];
  const row = table('`compile` for five hosts, half of the rules scoped', columns);
  for (const count of RULE_COUNTS) {
    const rules = { count, isHalfScoped: true };
    const ourModes = modesOf(huoban(scratch(huobanRules(rules)), 'compile'), '--check');
    const theirModes = modesOf(peer('rulesync', scratch(rulesyncRules(rules)), 'generate', '--silent'), '--check');
    for (const mode of ['fresh', 'unchanged', 'check'] as const) {
      const { ours, theirs } = measure({ ours: ourModes[mode], theirs: theirModes[mode] }, rounds);
      const verdicts = [atLeast(10, theirs.ms / ours.ms), atMost(0.5, ours.peakMib / theirs.peakMib)];
      row(String(count), mode, cost(ours), cost(theirs), ...verdicts);
    }
  }
}

export function againstRuler({ rounds }: SuiteOptions): void {
  const columns = ['Rules', 'Mode', 'huoban', 'Ruler', 'Speed (at least 3×)'];
  const row = table('`compile` for five hosts, no rule scoped (for check, Ruler runs `--dry-run`)', columns);
  for (const count of RULE_COUNTS) {
    const rules = { count, isHalfScoped: false };
    const apply = ['apply', '--no-gitignore', '--no-backup', '--local-only'];
    const ourModes = modesOf(huoban(scratch(huobanRules(rules)), 'compile'), '--check');
    const theirModes = modesOf(peer('ruler', scratch(rulerRules(rules)), ...apply), '--dry-run');
    for (const mode of ['fresh', 'unchanged', 'check'] as const) {
      const { ours, theirs } = measure({ ours: ourModes[mode], theirs: theirModes[mode] }, rounds);
      row(String(count), mode, cost(ours), cost(theirs), atLeast(3, theirs.ms / ours.ms));
    }
  }
}
