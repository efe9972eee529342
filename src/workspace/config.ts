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
import { schemaErrors } from './schemas.js';

export interface LoadedConfig {
  config: Config;
  configDocument: SourceDocument | undefined;
}

export const defaultConfig = (): LoadedConfig => ({ config: { hosts: [...DEFAULT_HOSTS] }, configDocument: undefined });

/** The settings that have no mistake of their own, so that what they refer to is checked in the same go. */
function soundPart(value: unknown): Config {
  const { config } = defaultConfig();
  const isSound = ([key, setting]: [string, unknown]): boolean =>
    schemaErrors('config', { ...config, [key]: setting }).length === 0;
  return { ...config, ...Object.fromEntries(Object.entries(isMap(value) ? value : {}).filter(isSound)) };
}

function budgetFindings({ budgets = {} }: Config, document: SourceDocument): Diagnostic[] {
  const known: string[] = ['default', ...HOST_IDS];
  return Object.keys(budgets)
    .filter((key) => !known.includes(key))
    .map((key) => {
      const hint = didYouMean(key, known) ?? 'Key a budget by host id or `default`.';
      return finding(
        'unknown-field',
        `Unknown host "${key}" in budgets.`,
        document.locate(['budgets', key], 'key'),
        hint,
      );
    });
}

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
  const config = findings.length > 0 ? soundPart(document.value) : (document.value as Config);
  diagnostics.push(...findings, ...budgetFindings(config, document));
  return { config: { ...config, hosts: unique(config.hosts) }, configDocument: document };
}
