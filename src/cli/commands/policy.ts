import { formatLocation } from '../../diagnostics/diagnostic.js';
import { paragraphs, table } from '../../explain/view.js';
import { hookedHost } from '../../hosts/permissions/launchers.js';
import { checkPolicy, hook, type CheckPolicyResult } from '../../index.js';
import { defineCommand, type Command } from '../command.js';
import { readInput, speak } from '../hook-io.js';
import { formatFindings } from '../print.js';
import { printable } from '../terminal.js';

function verdictText({ verdict, subject, undecided, rule, hosts }: CheckPolicyResult): string {
  if (!rule) return 'none: no rule decides, so the host does.\n';
  const about = [
    `${verdict}: ${subject}`,
    `  ${undecided ? 'may match' : 'matches'} ${rule.policy} at ${formatLocation(rule)} (${rule.text})`,
    ...(rule.reason ? [`  ${rule.reason.trim()}`] : []),
  ];
  const rows = hosts.map(({ host, status, why }) => [host, status === 'excluded' ? '-' : status, why]);
  return printable(paragraphs(about.join('\n'), table(rows)));
}

export const policyCommands: Command[] = [
  defineCommand({
    name: 'policy check',
    arguments: '[-- COMMAND...]',
    summary: 'Give the verdict on a command, file, domain or tool, and its rule',
    options: {
      read: { value: 'PATH', summary: 'Check reading a file' },
      write: { value: 'PATH', summary: 'Check writing a file' },
      domain: { value: 'DOMAIN', summary: 'Check fetching from a domain or URL' },
      tool: { value: 'SERVER/TOOL', summary: 'Check calling an MCP tool' },
      host: { value: 'HOST', summary: 'Leave out the rules that are limited to other hosts' },
    },
    run: ({ rest, options, cwd }) => checkPolicy({ ...options, cwd, command: rest }),
    text: verdictText,
  }),
  defineCommand({
    name: 'hook',
    arguments: 'HOST',
    summary: "Judge the tool call on standard input, as a host's pre-tool hook",
    options: {},
    run({ args: [host = ''], cwd, json }) {
      const outcome = (): ReturnType<typeof hook> => hook({ cwd, host, input: hookedHost(host) ? readInput() : '' });
      if (json) return outcome();
      speak(() => {
        const { result, diagnostics } = outcome();
        return result ?? { decision: 'deny', exitCode: 2, stdout: '', stderr: formatFindings(diagnostics) };
      });
      return undefined;
    },
  }),
];
