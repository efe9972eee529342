export { CODES, type Code } from '../diagnostics/codes.js';
export type { Diagnostic, Location } from '../diagnostics/diagnostic.js';
export { compile, type CompileOptions, type CompileResult } from '../operations/compile.js';
export type { CommonOptions, Outcome } from '../operations/outcome.js';
export { validate, type ValidateOptions, type ValidateResult } from '../operations/validate.js';
