import type { ZodRawShape, z } from 'zod';
import type { Outcome } from '../index.js';

/** What every call is made with. */
export interface Scope {
  /** The project's root. */
  cwd: string;
  personal: false;
}

/** One tool, as data. Every tool answers with an Outcome. */
export interface Tool<Input extends ZodRawShape = ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** `adds` keeps all that was there; `edits` may replace text. */
  effect: 'reads' | 'adds' | 'edits';
  /** For a tool that writes: whether a second, equal call does nothing more. */
  isIdempotent?: boolean;
  run(input: z.infer<z.ZodObject<Input>>, scope: Scope): Outcome<unknown> | Promise<Outcome<unknown>>;
}

export const defineTool = <Input extends ZodRawShape>(tool: Tool<Input>): Tool => tool as unknown as Tool;
