import type { CodeEntry } from './code-entry.js';
import { adapterCodes } from './codes/adapters.js';
import { compileCodes } from './codes/compile.js';
import { fileCodes } from './codes/files.js';
import { objectCodes } from './codes/objects.js';
import { planCodes } from './codes/plan.js';
import { policyCodes } from './codes/policy.js';
import { registryCodes } from './codes/registry.js';
import { runCodes } from './codes/run.js';

const table = {
  ...fileCodes,
  ...objectCodes,
  ...compileCodes,
  ...adapterCodes,
  ...planCodes,
  ...policyCodes,
  ...runCodes,
  ...registryCodes,
};

export type Code = keyof typeof table;

export const CODES: Readonly<Record<Code, CodeEntry>> = table;

export const isCode = (text: string): text is Code => Object.hasOwn(CODES, text);
