import { collecting, finding, type Diagnostic } from '../diagnostics/diagnostic.js';
import { didYouMean } from '../diagnostics/wording.js';
import type { Disk } from '../files/disk.js';
import { CONFIG_FILE } from '../files/paths.js';
import type { SourceDocument } from '../formats/document.js';
import { parseYaml } from '../formats/yaml.js';
import { DEFAULT_HOSTS, type Config } from '../standard/config.js';
import { HOST_IDS } from '../standard/envelope.js';
import { isMap, unique } from '../standard/json.js';
import { OBJECT_FILE } from '../standard/limits.js';
import { schemaFindings } from './schema-findings.js';

export interface LoadedConfig {
  config: Config;
  configDocument: SourceDocument | undefined;
}

export const defaultConfig = (): LoadedConfig => ({ config: { hosts: [...DEFAULT_HOSTS] }, configDocument: undefined });

export function readConfig(disk: Disk, diagnostics: Diagnostic[]): LoadedConfig {
  const documents = collecting(diagnostics, () => {
    const text = disk.text(CONFIG_FILE, OBJECT_FILE);
    return text === undefined ? undefined : parseYaml(CONFIG_FILE, text).filter(({ value }) => value !== null);
  });
  if (!documents) return defaultConfig();
  const [document, second] = documents;
  if (!document || second) {
    const at = second?.locate([]) ?? { file: CONFIG_FILE, line: 1, column: 1 };
    diagnostics.push(
      finding('invalid-value', 'The config must be one map.', at, 'Write at least `hosts: [agents, claude]`.'),
    );
    return defaultConfig();
  }
  // A host id is a word that people type in any case.
  if (isMap(document.value) && Array.isArray(document.value.hosts)) {
    document.value.hosts = document.value.hosts.map((id: unknown) => (typeof id === 'string' ? id.toLowerCase() : id));
  }
  const findings = schemaFindings('config', document);
  diagnostics.push(...findings);
  if (findings.length > 0) return defaultConfig();
  const config = document.value as Config;
  const budgetKeys: string[] = ['default', ...HOST_IDS];
  for (const key of Object.keys(config.budgets ?? {}).filter((name) => !budgetKeys.includes(name))) {
    const hint = didYouMean(key, budgetKeys) ?? 'Key a budget by host id or `default`.';
    diagnostics.push(
      finding('unknown-field', `Unknown host "${key}" in budgets.`, document.locate(['budgets', key], 'key'), hint),
    );
  }
  return { config: { ...config, hosts: unique(config.hosts) }, configDocument: document };
}
