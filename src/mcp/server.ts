import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { ZodType } from 'zod';
import { findingsOf } from '../diagnostics/diagnostic.js';
import type { Outcome } from '../index.js';
import { library } from '../libraries/library.js';
import { version } from '../libraries/version.js';
import { registerResources } from './resources.js';
import { runTools } from './run-tools.js';
import { scopeAt, withoutPersonalFindings } from './scope.js';
import type { Tool } from './tool.js';
import { workspaceTools } from './workspace-tools.js';

const INSTRUCTIONS = `huoban keeps this project's AI context, permissions, skills and workflows as objects in .huoban/. \
Files such as AGENTS.md are compiled from them: after editing one, call import. Paths count from the project's root. \
To follow a Flow, call run_start, then run_next and run_submit in turn. \
Only a person can decide a Checkpoint or grant Trust, on the command line: when a Run waits, stop and tell the user.`;

const annotationsOf = ({ effect, isIdempotent = false }: Tool): ToolAnnotations => ({
  readOnlyHint: effect === 'reads',
  destructiveHint: effect === 'edits',
  idempotentHint: effect === 'reads' || isIdempotent,
  openWorldHint: false,
});

const isOptional = ({ input }: Tool, key: string): boolean => (input[key] as ZodType).safeParse(undefined).success;

async function call(tool: Tool, input: Record<string, unknown>, cwd: string | undefined): Promise<CallToolResult> {
  let outcome: Outcome<unknown>;
  try {
    const scope = scopeAt(cwd);
    // Models often fill a field that they do not need with an empty string.
    const isGiven = ([key, value]: [string, unknown]): boolean => value !== '' || !isOptional(tool, key);
    outcome = await tool.run(Object.fromEntries(Object.entries(input).filter(isGiven)), scope);
    if (tool.effect !== 'reads') outcome = withoutPersonalFindings(scope, outcome);
  } catch (error) {
    outcome = { ok: false, diagnostics: findingsOf(error), result: null };
  }
  // Findings and verdicts are answers. A call has failed only if it stopped before it had a result.
  const isError = outcome.result === null || (tool.effect !== 'reads' && !outcome.ok);
  return { content: [{ type: 'text', text: JSON.stringify(outcome) }], structuredContent: { ...outcome }, isError };
}

/** Serves the project around `cwd` on standard input and output. Each call reads the files afresh. */
export async function serve(cwd: string | undefined): Promise<void> {
  const sdk = library('mcpServer');
  const { array, boolean, looseObject, number, oneOf, strictObject, string, unknown } = sdk;
  const diagnostic = looseObject({
    code: string(),
    severity: oneOf(['error', 'warning', 'info']),
    message: string(),
    file: string().optional(),
    line: number().optional(),
    column: number().optional(),
    hint: string(),
  });
  const outputSchema = {
    ok: boolean(),
    diagnostics: array(diagnostic),
    result: unknown().describe('As the command gives it with --json'),
  };
  const server = new sdk.McpServer({ name: 'huoban', version: version() }, { instructions: INSTRUCTIONS });
  for (const tool of [...workspaceTools(), ...runTools()]) {
    const { name, title, description, input } = tool;
    const config = {
      title,
      description,
      inputSchema: strictObject(input),
      outputSchema,
      annotations: annotationsOf(tool),
    };
    server.registerTool(name, config, (given) => call(tool, given, cwd));
  }
  registerResources(server, cwd);
  await server.connect(new sdk.StdioServerTransport());
}
