export type { Severity } from '../diagnostics/code-entry.js';
export { CODES, type Code } from '../diagnostics/codes.js';
export type { Diagnostic, Location } from '../diagnostics/diagnostic.js';
export { compile, type CompileOptions, type CompileResult } from '../operations/compile.js';
export type { CommonOptions, Outcome } from '../operations/outcome.js';
export { validate, type ValidateOptions, type ValidateResult } from '../operations/validate.js';
export {
  exportProfile,
  importFile,
  type ExportOptions,
  type ExportResult,
  type ImportFileOptions,
  type ImportFileResult,
} from '../operations/convert.js';
export { explain, type ExplainOptions, type ExplainResult } from '../operations/explain.js';
export { importEdits, type ImportResult } from '../operations/import.js';
export { init, type InitOptions, type InitResult } from '../operations/init.js';
export { share, type ShareOptions, type ShareResult } from '../operations/share.js';
export { watch } from '../operations/watch.js';
