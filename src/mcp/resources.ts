import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { formatLocation, isError } from '../diagnostics/diagnostic.js';
import { listObjects, listRuns, nextInRun, readObject, type Outcome } from '../index.js';
import { library } from '../libraries/library.js';

const [YAML, MARKDOWN] = ['application/yaml', 'text/markdown'];

// The protocol's error codes.
const [NOT_FOUND, INTERNAL_ERROR] = [-32002, -32603];

function found<Result>({ result, diagnostics }: Outcome<Result>): Result {
  if (result !== null) return result;
  const errors = diagnostics.filter(isError);
  const isMissing = errors.every(
    ({ code, file }) => !file && (code === 'unresolved-reference' || code === 'run-not-found'),
  );
  const lines = errors.map(({ file, line, message }) =>
    file ? `${formatLocation({ file, line })}: ${message}` : message,
  );
  // The SDK's own error class would put its code in the message, where the client adds it again.
  throw Object.assign(new Error(lines.join('\n')), {
    code: isMissing ? NOT_FOUND : INTERNAL_ERROR,
    data: { diagnostics: errors },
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
