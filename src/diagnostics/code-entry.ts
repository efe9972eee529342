export type Severity = 'error' | 'warning' | 'info';

export interface CodeEntry {
  severity: Severity;
  /** What the finding means; `huoban explain CODE` prints it. */
  meaning: string;
  /** The usual fix, used when a finding has no better one. */
  hint: string;
  /** A wrong call or an I/O failure, for which the command exits with 2. */
  failure?: true;
  /** Something a host cannot express, on which `compile --strict` fails. */
  loss?: true;
  /** The source may hold a credential, so no code frame is shown. */
  secret?: true;
}

export type CodeTable = { [code: string]: CodeEntry };
