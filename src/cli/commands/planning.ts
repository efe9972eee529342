import { refuse } from '../../diagnostics/diagnostic.js';
import { listOf } from '../../diagnostics/wording.js';
import { preflightText } from '../../explain/preflight-view.js';
import { formatYaml } from '../../formats/yaml.js';
import { dryRun, preflight, trust } from '../../index.js';
import { TRUST_LEVELS } from '../../workspace/trust.js';
import { defineCommand, type Command } from '../command.js';
import { BIND, namedValues } from './runs/shared.js';

export const planningCommands: Command[] = [
  defineCommand({
    name: 'print',
    arguments: 'FLOW|RUN',
    summary: 'Print the planned, hashed Run',
    options: { 'dry-run': { summary: 'Plan only, which is all that print ever does' }, bind: BIND },
    run: ({ args, options, cwd }) => dryRun({ cwd, target: args[0]!, bind: namedValues('bind', options.bind) }),
    text: (run) => formatYaml(run),
  }),
  defineCommand({
    name: 'preflight',
    arguments: '[FLOW|RUN]',
    summary: 'Report whether this machine is ready for a Flow, a Run or the workspace',
    options: {
      offline: { summary: 'Start no process and open no socket (the default)' },
      live: { summary: 'Also ask programs for their versions, and reviewed MCP servers for their tools' },
      stage: { value: 'ID', summary: 'Report on one stage only' },
      bind: BIND,
      timeout: { value: 'SECONDS', summary: 'How long each live probe may take (default 10)' },
    },
    run({ args, options: { offline, live, stage, bind, timeout }, cwd }) {
      if (offline && live) refuse('usage', '--offline and --live cannot be combined.');
      const timeoutSeconds = timeout === undefined ? undefined : Number(timeout);
      return preflight({ cwd, target: args[0], bind: namedValues('bind', bind), stage, live, timeoutSeconds });
    },
    text: (report) => preflightText(report),
  }),
  defineCommand({
    name: 'trust',
    arguments: 'KIND/NAME',
    summary: 'Record a review, and pin the hash of what was reviewed',
    options: {
      reviewer: { value: 'NAME', required: true, summary: 'Who reviewed it' },
      level: { value: 'LEVEL', choices: TRUST_LEVELS, summary: 'The verdict (default reviewed)' },
      conclusion: { value: 'TEXT', summary: 'What the reviewer concluded' },
    },
    run: ({ args, options: { reviewer, level, conclusion }, cwd }) =>
      trust({ cwd, subject: args[0]!, reviewer, level, conclusion }),
    text: ({ record: { spec }, file, pinnedFiles }) =>
      `${spec.subjectRef.kind}/${spec.subjectRef.name} is recorded as ${spec.level} in ${file}.\n` +
      `The review is void once ${listOf(['its spec', ...pinnedFiles], 'or', 6)} changes.\n`,
  }),
];
