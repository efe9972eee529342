import { finding, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Disk } from '../../files/disk.js';
import type { Host } from '../../hosts/host.js';
import { library } from '../../libraries/library.js';
import type { Budget, Config } from '../../standard/config.js';
import type { Workspace } from '../../workspace/workspace.js';
import { contextLoads } from './loading.js';

export const estimateTokens = (text: string): number => library('tokens').estimateTokenCount(text);

export function budgetOf({ budgets }: Config, host: Host): Budget {
  const budget = budgets?.[host.id] ?? budgets?.default ?? {};
  return typeof budget === 'number' ? { bytes: budget } : budget;
}

/** Checks what each host would load at the start of a session. `disk` holds the planned files. */
export function budgetFindings(
  { config, configDocument }: Workspace,
  hosts: readonly Host[],
  disk: Disk,
): Diagnostic[] {
  return hosts.flatMap((host) => {
    const budget = budgetOf(config, host);
    if (!budget.bytes && !budget.tokens) return [];
    const loads = contextLoads(disk, host).filter(({ when }) => when === 'start');
    const text = loads.map((load) => load.text).join('');
    const used = {
      bytes: Buffer.byteLength(text) + loads.reduce((sum, load) => sum + (load.cutBytes ?? 0), 0),
      tokens: budget.tokens ? estimateTokens(text) : 0,
    };
    return (['bytes', 'tokens'] as const).flatMap((unit) => {
      if (used[unit] <= (budget[unit] ?? Infinity)) return [];
      const at = configDocument?.locate(['budgets', config.budgets?.[host.id] ? host.id : 'default']);
      return finding(
        'budget-exceeded',
        `${host.id} would start with ${used[unit]} ${unit} of context, over its budget of ${budget[unit]}.`,
        at,
      );
    });
  });
}
