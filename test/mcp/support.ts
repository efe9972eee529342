import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { BIN, object, workspace } from '../support/project.js';

export const team = (files = {}) =>
  workspace(['claude'], {
    '.huoban/profiles/style.md': 'Use tabs.\n',
    '.huoban/policies/safe.yaml': object('Policy', 'safe', {
      rules: [
        { effect: 'deny', when: { commands: ['git push'] }, reason: 'Open a pull request.' },
        { effect: 'deny', when: { paths: ['ledger.md'] } },
      ],
    }),
    '.huoban/flows/writer.yaml': object('Skill', 'writer', {
      capabilities: ['example.com/write'],
      sideEffects: { declared: ['readFile'] },
      instructions: 'Write the note.',
    }),
    '.huoban/flows/note.yaml': object('Flow', 'note', {
      stages: [
        { id: 'draft', uses: 'writer', outputs: [{ name: 'draft' }] },
        { id: 'final', uses: 'writer', outputs: [{ name: 'final' }] },
      ],
      checkpoints: [{ after: 'final', type: 'humanApproval', required: true, waivable: true, reason: 'Read it.' }],
    }),
    ...files,
  });

/** The SDK's client, talking to the built command. Anything but protocol on its output fails the test. */
export async function connect(cwd) {
  const client = new Client({ name: 'test', version: '0' });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd }));
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  // The client checks answers against the output schemas that it has listed.
  const { tools } = await client.listTools();
  const call = async (name, input = {}): Promise<any> => {
    const { structuredContent, isError } = await client.callTool({ name, arguments: input });
    return { ...(structuredContent as object), isError };
  };
  const read = async (uri) => ((await client.readResource({ uri })).contents[0] as any).text;
  return { client, tools, call, read };
}
