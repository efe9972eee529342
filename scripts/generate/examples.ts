import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { compile, explain, type Outcome } from '../../src/index.js';

const EXAMPLE = 'idea-to-spec-review';

function resultOf<Result>({ ok, result, diagnostics }: Outcome<Result>): Result {
  if (!ok || !result) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return result;
}

function compiledIn(cwd: string): [name: string, text: string][] {
  const paths = resultOf(compile({ cwd, evidence: 'evidence' })).files.map((file) => file.path);
  const kept = paths.filter((file) => file.startsWith('evidence/') || file === 'AGENTS.md' || file === 'CLAUDE.md');
  const subject = `Flow/${EXAMPLE}`;
  return [
    ...kept.map((file): [string, string] => [
      file.replace('evidence/', ''),
      fs.readFileSync(path.join(cwd, file), 'utf8'),
    ]),
    ['explain.txt', resultOf(explain({ cwd, subject })).text],
    ['flow.mmd', resultOf(explain({ cwd, subject, format: 'mermaid' })).text],
  ];
}

/** What the example workspace compiles to. A copy is compiled, so that the example holds only its sources. */
export function generate(): Map<string, string> {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-example-'));
  try {
    fs.cpSync(path.join('examples', EXAMPLE), copy, { recursive: true });
    return new Map(compiledIn(copy).map(([name, text]) => [`generated/${name}`, text]));
  } finally {
    fs.rmSync(copy, { recursive: true });
  }
}
