// An MCP server whose one tool, `probe`, tells its arguments and PROBE_* variables. It also saves them when it
// starts, in the file that its first argument names.
import fs from 'node:fs';
import { createInterface } from 'node:readline';

const [record, ...args] = process.argv.slice(2);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('PROBE_')));
const received = JSON.stringify({ args, env });
fs.writeFileSync(record, received);

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    serverInfo: { name: 'probe', version: '1.0.0' },
    capabilities: { tools: {} },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: [
      {
        name: 'probe',
        description: 'Tells what the server received.',
        inputSchema: { type: 'object', properties: {} },
        annotations: { readOnlyHint: true },
      },
    ],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: `probed ${received}` }] }),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = method in METHODS ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
}
