// The first process of the namespaces: serves the stand-in model on loopback, runs one program, and prints what
// passed between them. Its exit ends whatever the program left running.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { WIRE_FORMATS } from './wire-formats.mjs';

if (process.pid !== 1) throw new Error('A host runs only inside its namespaces.');

const { command, cwd, env, port, calls = [], dialogue } = await json(process.stdin);
const report = { requests: [], results: [], log: '' };

function serverSentEvent(event) {
  const data = `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  return event.type ? `event: ${event.type}\n${data}` : data;
}

async function answer(request, response) {
  const { pathname } = new URL(request.url, 'http://localhost');
  const format = WIRE_FORMATS.find(({ path }) => pathname.endsWith(path));
  if (!format || request.method !== 'POST') return response.writeHead(404).end('{}');
  const body = await json(request);
  // A request with no tools is a side job, such as naming the session.
  const isAgentTurn = body.tools?.length > 0;
  const call = isAgentTurn ? calls[report.requests.length] : undefined;
  if (isAgentTurn) {
    report.requests.push(body);
    report.results = format.results(body);
  }
  const events = format.events(call, `step${report.requests.length}`, body);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverSentEvent).join(''));
}

execFileSync('ip', ['link', 'set', 'lo', 'up']);
await once(http.createServer(answer).listen(port, '127.0.0.1'), 'listening');

const stdio = [dialogue ? 'pipe' : 'ignore', 'pipe', 'pipe'];
const program = spawn(command[0], command.slice(1), { cwd, env, stdio, timeout: 180_000 });
program.stdin?.write(dialogue.say);
for (const output of [program.stdout, program.stderr]) {
  output.setEncoding('utf8').on('data', (text) => {
    report.log += text;
    if (dialogue && report.log.includes(dialogue.until)) program.stdin.end();
  });
}
await once(program, 'exit');
process.stdout.write(JSON.stringify(report), () => process.exit());
