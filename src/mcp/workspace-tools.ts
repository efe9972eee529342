import {
  checkPolicy,
  dryRun,
  explain,
  exportProfile,
  HOST_IDS,
  importEdits,
  importFile,
  preflight,
  validate,
  type ImportResult,
  type Outcome,
} from '../index.js';
import { refuse } from '../diagnostics/diagnostic.js';
import { library } from '../libraries/library.js';
import { confined, personalIn, readable, readableProse } from './scope.js';
import { defineTool, type Scope, type Tool } from './tool.js';

function importShared(scope: Scope): Outcome<ImportResult> {
  const outcome = importEdits(scope);
  if (!outcome.result) return outcome;
  const { backup, ...paths } = outcome.result;
  const lists = Object.entries(paths);
  const personal = personalIn(
    scope,
    lists.flatMap(([, list]) => list),
  );
  const shared = lists.map(([key, list]) => [key, list.filter((path) => !personal.has(path))]);
  return { ...outcome, result: { ...(Object.fromEntries(shared) as ImportResult), backup } };
}

function objectTools(): Tool[] {
  const { array, oneOf, string } = library('mcpServer');
  return [
    defineTool({
      name: 'validate',
      title: 'Validate objects',
      description: 'Check the schemas, references and meaning of the objects in .huoban/. Call it after editing one.',
      effect: 'reads',
      input: {
        paths: array(string()).optional().describe('Files or folders to check; the default is the whole workspace'),
      },
      run: ({ paths }, scope) => validate({ ...scope, paths: paths?.map((path) => readable(scope, path)) }),
    }),
    defineTool({
      name: 'explain',
      title: 'Explain',
      description:
        'Describe the workspace, one object, where a generated line came from, the code of a finding, or what a host loads.',
      effect: 'reads',
      input: {
        subject: string().optional().describe('Kind/name, PATH, PATH:LINE or a code; the default is the workspace'),
        host: oneOf(HOST_IDS).optional().describe('Explain what this host loads, instead of a subject'),
        path: string().optional().describe('With host: the folder that it starts in, or a file that it reads'),
        format: oneOf(['text', 'mermaid']).optional().describe('mermaid draws a Flow'),
      },
      run: (input, scope) => {
        if (input.subject !== undefined) readable(scope, input.subject.replace(/:\d+(?::\d+)?$/, ''));
        return explain({ ...scope, ...input, path: input.path && confined(scope, input.path) });
      },
    }),
    defineTool({
      name: 'import',
      title: 'Import host files',
      description:
        'With no file: carry hand edits of generated files such as AGENTS.md, and new host files, into .huoban/. ' +
        'With file and as: return that one file as objects, and write nothing.',
      effect: 'edits',
      isIdempotent: true,
      input: {
        file: string().optional().describe('One file to convert, such as a SKILL.md'),
        as: oneOf(['Profile', 'Adapter', 'Policy']).optional().describe('The kind to read the file as'),
      },
      run: ({ file, as }, scope) => {
        if (file === undefined && as === undefined) return importShared(scope);
        if (file === undefined || as === undefined)
          refuse('usage', '"file" and "as" go together.', undefined, 'Give both, or neither.');
        return importFile({ ...scope, file: (as === 'Profile' ? readableProse : readable)(scope, file), as });
      },
    }),
    defineTool({
      name: 'export',
      title: 'Export a Profile',
      description: 'Return a Profile, merged with what it extends, as readable Markdown. It writes nothing.',
      effect: 'reads',
      input: { file: string().describe('Profile/name, or a file or folder of Profiles') },
      run: ({ file }, scope) => exportProfile({ ...scope, file: readable(scope, file) }),
    }),
  ];
}

function judgingTools(): Tool[] {
  const { oneOf, record, string } = library('mcpServer');
  const target = string().describe('A Flow or Run: its name, or its file');
  const bind = record(string(), string()).optional().describe('Providers by role');
  return [
    defineTool({
      name: 'dry_run',
      title: 'Plan a Run',
      description:
        'Return the planned, hashed Run of a Flow: providers, side effects and Checkpoints. It starts nothing.',
      effect: 'reads',
      input: { target, bind },
      run: (input, scope) => dryRun({ ...scope, ...input, target: readable(scope, input.target) }),
    }),
    defineTool({
      name: 'preflight',
      title: 'Offline Preflight',
      description:
        'Report whether this machine meets the Requirements of a Flow, a Run or, with no target, the workspace. It starts no process.',
      effect: 'reads',
      input: { target: target.optional(), stage: string().optional().describe('Limit the report to one stage'), bind },
      run: (input, scope) => preflight({ ...scope, ...input, target: input.target && readable(scope, input.target) }),
    }),
    defineTool({
      name: 'policy_check',
      title: 'Check the Policy',
      description:
        "Return the Policy's verdict, and its rule, on one command, file, domain or MCP tool. Nothing is run or opened.",
      effect: 'reads',
      input: {
        command: string().optional().describe('A shell command line'),
        read: string().optional().describe('A file to read'),
        write: string().optional().describe('A file to write'),
        domain: string().optional().describe('A domain to reach'),
        tool: string().optional().describe('An MCP tool, as server/tool'),
        host: oneOf(HOST_IDS).optional().describe('Count only the rules for this host'),
      },
      run: (input, scope) => checkPolicy({ ...scope, ...input }),
    }),
  ];
}

export const workspaceTools = (): Tool[] => [...objectTools(), ...judgingTools()];
