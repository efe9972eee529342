import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { listObjects, listRuns, nextInRun, readObject, type Outcome } from '../index.js';
import { library } from '../libraries/library.js';

const [YAML, MARKDOWN] = ['application/yaml', 'text/markdown'];

// The protocol's code for a resource that is not there.
const NOT_FOUND = -32002;

function found<Result>({ result, diagnostics }: Outcome<Result>): Result {
  if (result !== null) return result;
  const { ErrorCode, McpError } = library('mcpServer');
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const isMissing = errors.every(
    ({ code, file }) => !file && (code === 'unresolved-reference' || code === 'run-not-found'),
  );
  throw new McpError(isMissing ? NOT_FOUND : ErrorCode.InternalError, errors.map(({ message }) => message).join(' '), {
    diagnostics: errors,
  });
}

const decoded = (variable: string | string[] | undefined): string => decodeURIComponent(String(variable));

export function registerResources(server: McpServer, cwd: string | undefined): void {
  const { ResourceTemplate } = library('mcpServer');
  const objects = new ResourceTemplate('huoban://objects/{kind}/{name}', {
    list: () => ({
      resources: (listObjects({ cwd }).result ?? []).map(({ id, file }) => ({
        uri: `huoban://objects/${id.replace(/(?<=\/).*/, encodeURIComponent)}`,
        name: id,
        description: `From ${file}`,
      })),
    }),
  });
  server.registerResource(
    'object',
    objects,
    { description: 'An object of the workspace', mimeType: YAML },
    ({ href }, { kind, name }) => ({
      contents: [
        { uri: href, mimeType: YAML, text: found(readObject({ cwd, id: `${decoded(kind)}/${decoded(name)}` })).text },
      ],
    }),
  );

  const briefs = new ResourceTemplate('huoban://runs/{run}/brief', {
    list: () => ({
      resources: (listRuns({ cwd }).result ?? []).map(({ name, flow, phase }) => ({
        uri: `huoban://runs/${encodeURIComponent(name)}/brief`,
        name: `Brief of ${name}`,
        description: `A Run of ${flow}: ${phase}`,
      })),
    }),
  });
  server.registerResource(
    'brief',
    briefs,
    { description: 'What a Run needs now', mimeType: MARKDOWN },
    ({ href }, { run }) => ({
      contents: [{ uri: href, mimeType: MARKDOWN, text: found(nextInRun({ cwd, run: decoded(run) })).markdown }],
    }),
  );
}
