import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BIN, cleanEnvironment, median } from './measure.js';

const WARM_UP_CALLS = 5;

/** The median time of a tool's call, from request to answer, on a server that has already answered it. */
export async function warmCallMs(
  cwd: string,
  name: string,
  input: Record<string, unknown>,
  rounds: number,
): Promise<number> {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd, env: cleanEnvironment() }),
  );
  const samples: number[] = [];
  try {
    for (let call = 0; call < WARM_UP_CALLS + rounds; call++) {
      const start = performance.now();
      const { isError, content } = await client.callTool({ name, arguments: input });
      samples.push(performance.now() - start);
      if (isError) throw new Error(`The tool ${name} failed: ${JSON.stringify(content).slice(0, 500)}`);
    }
  } finally {
    await client.close();
  }
  return median(samples.slice(WARM_UP_CALLS));
}
