import { PLACE_FEATURES, placesOf, type Host, type HostFeature, type Place } from '../../src/hosts/host.js';
import { HOSTS } from '../../src/hosts/table.js';
import { table } from '../markdown-table.js';

const FEATURES: readonly HostFeature[] = ['context', ...PLACE_FEATURES];

const TITLES: Record<HostFeature, string> = {
  context: 'Context',
  rules: 'Rule files',
  skills: 'Skills',
  agents: 'Subagents',
  commands: 'Commands',
  mcp: 'MCP servers',
  hooks: 'Hooks',
  permissions: 'Permissions',
};

const INTRODUCTION = `# Hosts

<!-- Generated from src/hosts/table.ts by \`npm run generate\`. -->

What each host reads in a project, and so what huoban adopts and writes for it. **Ran** means that the real program was seen to load such files, in the version given, on Linux and without a terminal. For Copilot that is the CLI, not VS Code. No run tested the limits on a subagent's tools. **Docs** means that it follows the maker's documentation, or where that is silent what other tools report, and was not run. A dash means that huoban writes no such file for the host, and \`compile\` reports a loss where that matters.

The sources were read as stored copies, some of them third parties', so the live pages may differ.
`;

const evidence = (host: Host, feature: HostFeature): string =>
  placesOf(host, feature).length === 0 ? '–' : host.verified?.includes(feature) ? 'Ran' : 'Docs';

const describePlace = ({ path, incidental, onlyIn }: Place): string =>
  `\`${path}\`${onlyIn ? ` (${onlyIn} only)` : incidental ? ' (not relied on)' : ''}`;

function hostSection(host: Host): string {
  const rows = FEATURES.filter((feature) => placesOf(host, feature).length > 0).map((feature) => [
    TITLES[feature],
    placesOf(host, feature).map(describePlace).join(', '),
  ]);
  if (host.leaves) rows.push(['Left alone', host.leaves.map((path) => `\`${path}\``).join(', ')]);
  const sources =
    host.sources.length > 0
      ? `Sources:\n\n${host.sources.map((source) => `- <${source}>\n`).join('')}`
      : `Source: the program itself, version ${host.ran}.\n`;
  return [`## ${host.title}\n`, table(['Feature', 'Reads'], rows), sources].join('\n');
}

export function generate(): Map<string, string> {
  const overview = table(
    ['Host', 'Id', 'Version run', ...FEATURES.map((feature) => TITLES[feature])],
    HOSTS.map((host) => [
      host.title,
      `\`${host.id}\``,
      host.ran ?? '–',
      ...FEATURES.map((feature) => evidence(host, feature)),
    ]),
  );
  return new Map([['docs/reference/hosts.md', [INTRODUCTION, overview, ...HOSTS.map(hostSection)].join('\n')]]);
}
