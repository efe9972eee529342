import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node.js';
import { project } from './support/project.js';

const SERVER = createRequire(import.meta.url).resolve('yaml-language-server/bin/yaml-language-server');
// Its catalogues of schemas are online, and huoban's files must not need them.
const SETTINGS = {
  validate: true,
  hover: true,
  completion: true,
  schemaStore: { enable: false },
  kubernetesCRDStore: { enable: false },
};

/** Opens a file with this text in the language server that VS Code and other editors use for YAML. */
async function openInEditor(folder, file, text) {
  const server = spawn(process.execPath, [SERVER, '--stdio']);
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  connection.onRequest('workspace/configuration', ({ items }) =>
    items.map(({ section }) => (section === 'yaml' ? SETTINGS : {})),
  );
  const problems = new Promise((resolve) => {
    connection.onNotification('textDocument/publishDiagnostics', ({ diagnostics }) => resolve(diagnostics));
  });
  connection.listen();

  const rootUri = pathToFileURL(folder.root).href;
  await connection.sendRequest('initialize', { rootUri, capabilities: { workspace: { configuration: true } } });
  await connection.sendNotification('initialized', {});
  const uri = pathToFileURL(folder.at(file)).href;
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'yaml', version: 1, text },
  });

  /** Asks about the place just after the first occurrence of `before`. */
  function ask(method, before) {
    const lines = text.slice(0, text.indexOf(before) + before.length).split('\n');
    const position = { line: lines.length - 1, character: lines.at(-1).length };
    return connection.sendRequest(`textDocument/${method}`, { textDocument: { uri }, position });
  }
  return {
    problems: await problems,
    hover: async (before) => (await ask('hover', before)).contents.value,
    completions: async (before) => (await ask('completion', before)).items.map(({ label }) => label),
  };
}

test('the config that init wrote gets completion, hover text and errors', async () => {
  const folder = project();
  folder.run(['init']);
  const file = '.huoban/config.yaml';
  const editor = await openInEditor(folder, file, `${folder.read(file).replace('claude]', 'clod]')}\n`);

  expect(editor.problems).toMatchObject([{ message: expect.stringContaining('"claude"') }]);
  expect(await editor.hover('\nhos')).toMatch(/hosts? .*compile|compile.* hosts?/i);
  expect(await editor.completions('clod]\n')).toContain('profileRefs');
});

test('an object that init wrote gets those of its own kind', async () => {
  const folder = project({ '.mcp.json': '{ "mcpServers": { "docs": { "command": "docs-server" } } }' });
  folder.run(['init']);
  const file = '.huoban/adapters/docs.yaml';
  expect((await openInEditor(folder, file, folder.read(file))).problems).toEqual([]);

  const text = folder.read(file).replace('command: docs-server\n', 'command: [docs-server]\n    \n');
  const editor = await openInEditor(folder, file, text);

  expect(editor.problems).toMatchObject([{ message: expect.stringContaining('string') }]);
  expect(await editor.hover('    comm')).toContain('MCP server');
  expect(await editor.completions('[docs-server]\n    ')).toContain('args');
});
