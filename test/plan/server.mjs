// An MCP server on stdio: `server.mjs LOG [hang | flood | chatter | crash]`. It logs its process ids and each method.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const [log, mode] = process.argv.slice(2);
if (mode === 'crash') {
  console.error(process.env.KEY);
  process.exit(3);
}
const stubborn = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60_000)";
const child = spawn(process.execPath, ['-e', stubborn], { stdio: ['ignore', 'inherit', 'inherit'] });
process.on('SIGTERM', () => {});
process.stdout.on('error', () => {});
fs.appendFileSync(log, `pid ${process.pid}\npid ${child.pid}\nkey ${process.env.KEY} ${process.env.HUOBAN_TEST_KEY}\n`);

if (mode === 'flood') setInterval(() => process.stdout.write('x'.repeat(2 ** 18)), 1);
else if (mode === 'chatter') setInterval(() => process.stdout.write('y\n'.repeat(1000)), 1);
else if (mode !== 'hang') {
  const server = new McpServer({ name: 'test', version: '1.0.0' });
  server.registerTool('search', {}, () => ({ content: [] }));
  process.stdin.on('data', (chunk) => fs.appendFileSync(log, chunk));
  console.log('A banner that is not MCP.');
  await server.connect(new StdioServerTransport());
}
