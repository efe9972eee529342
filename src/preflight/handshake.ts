import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { library } from '../libraries/library.js';
import { version } from '../libraries/version.js';
import type { StringMap } from '../standard/json.js';
import type { AdapterSource } from '../standard/kinds/adapter.js';
import { bounded, type Bounds } from './bounds.js';
import { findExecutable } from './offline.js';
import { startProcess } from './processes.js';
import { expandVariables } from './variables.js';

const MOST_STRAY_LINES = 1000;

const expandValues = (map: StringMap | undefined, root: string): StringMap =>
  Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, expandVariables(value, root)]));

/** The SDK's own stdio transport neither counts output nor ends a server's children, so only its framing is used. */
async function stdioTransport(bounds: Bounds, source: AdapterSource, root: string): Promise<Transport> {
  const { getDefaultEnvironment, ReadBuffer, serializeMessage } = library('mcpClient');
  const args = (source.args ?? []).map((arg) => expandVariables(arg, root));
  const env = { ...getDefaultEnvironment(), ...expandValues(source.env, root) };
  const child = await startProcess(bounds, findExecutable(root, source.command!)!, args, { cwd: root, env });
  const transport: Transport = {
    start: async () => {},
    send: async (message) => void child.stdin.write(serializeMessage(message)),
    close: async () => transport.onclose?.(),
  };
  const buffer = new ReadBuffer();
  let strayLines = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    if (!bounds.signal.aborted) buffer.append(chunk);
    while (!bounds.signal.aborted) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        if (++strayLines > MOST_STRAY_LINES)
          bounds.fail('OutputLimit', `sent more than the limit of ${MOST_STRAY_LINES} lines that are not MCP`);
      }
    }
  });
  child.once('close', (code, signal) =>
    bounds.fail('Exited', `exited (${signal ?? `code ${code}`}) before it answered`),
  );
  return transport;
}

function httpTransport(bounds: Bounds, source: AdapterSource, root: string): Transport {
  const { SSEClientTransport, StreamableHTTPClientTransport } = library('mcpClient');
  const boundedFetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, { ...init, signal: bounds.signal });
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        bounds.spend(chunk.length);
        controller.enqueue(chunk);
      },
    });
    return response.body ? new Response(response.body.pipeThrough(counter), response) : response;
  };
  const url = new URL(expandVariables(source.url!, root));
  const options = { fetch: boundedFetch, requestInit: { headers: expandValues(source.headers, root) } };
  return source.transport === 'sse'
    ? new SSEClientTransport(url, options)
    : new StreamableHTTPClientTransport(url, options);
}

/** Shakes hands with an MCP server and gives the names of its tools. No other request is ever sent. */
export function listServerTools(source: AdapterSource, root: string, seconds: number): Promise<Set<string>> {
  const { Client, ListToolsResultSchema } = library('mcpClient');
  return bounded(seconds, async (bounds) => {
    const client = new Client({ name: 'huoban-preflight', version: version() });
    bounds.defer(() => client.close());
    // The SDK's own limit of a minute must not come before ours.
    const options = { timeout: (seconds + 1) * 1000 };
    await client.connect(
      source.url ? httpTransport(bounds, source, root) : await stdioTransport(bounds, source, root),
      options,
    );
    const names = new Set<string>();
    if (!client.getServerCapabilities()?.tools) return names;
    let cursor: string | undefined;
    do {
      // Not `listTools`, which would compile the server's output schemas.
      const page = await client.request({ method: 'tools/list', params: { cursor } }, ListToolsResultSchema, options);
      for (const { name } of page.tools) names.add(name);
      cursor = page.nextCursor;
    } while (cursor);
    return names;
  });
}
