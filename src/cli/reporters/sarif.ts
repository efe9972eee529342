import { CONFIG_FILE } from '../../files/paths.js';
import { CODES, type Code, type Diagnostic, type Outcome } from '../../index.js';
import { version } from '../../libraries/version.js';
import { unique } from '../../standard/json.js';
import { exitCodeOf } from '../print.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

// In a SARIF message, `[text](target)` is a link.
const plain = (text: string): string => (text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text);

const rule = (code: Code): object => ({
  id: code,
  shortDescription: { text: CODES[code].meaning.replace(/(?<=\.) [A-Z`].*/, '') },
  fullDescription: { text: CODES[code].meaning },
  help: { text: CODES[code].hint },
  defaultConfiguration: { level: LEVELS[CODES[code].severity] },
});

/** Code scanning takes no result without a place, so one about the whole workspace is put at its config. */
const location = ({ file = CONFIG_FILE, line, column }: Diagnostic): object => ({
  physicalLocation: {
    artifactLocation: { uri: file.toWellFormed().split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region: { startLine: line ?? 1, startColumn: column },
  },
});

/** Findings as a SARIF 2.1.0 log. */
export function sarifLog(outcome: Outcome<unknown>): object {
  const codes = unique(outcome.diagnostics.map(({ code }) => code)).sort();
  const results = outcome.diagnostics.map((found) => ({
    ruleId: found.code,
    ruleIndex: codes.indexOf(found.code),
    level: LEVELS[found.severity],
    message: { text: plain(`${found.message} ${found.hint}`) },
    locations: [location(found)],
  }));
  const run = {
    tool: { driver: { name: 'huoban', version: version(), rules: codes.map(rule) } },
    invocations: [{ executionSuccessful: exitCodeOf(outcome) !== 2 }],
    columnKind: 'utf16CodeUnits',
    results,
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}
