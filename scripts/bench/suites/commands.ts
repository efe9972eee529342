import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { hook, inUse, READERS } from '../everyday.js';
import { warmCallMs } from '../mcp-client.js';
import { emptyNode, huoban, measure, REPOSITORY, type Job } from '../measure.js';
import { huobanRules, ordinaryWorkspace, ruleText, times } from '../projects.js';
import { atLeast, atMost, cost, ms, table, type SuiteOptions } from '../report.js';
import { resetter, scratch, type Files } from '../scratch.js';

const EXAMPLE = 'idea-to-spec-review';
const OTHER_COMMANDS = [
  'compile --check',
  'import',
  'explain --host claude',
  'policy check -- git status',
  'run status',
];
// These take so little time that more rounds cost nothing.
const MORE_ROUNDS = 5;

function besideOtherRuns(count: number): string {
  const folder = inUse(ordinaryWorkspace());
  const runs = path.join(folder, '.huoban/runs');
  times(count, (index) => fs.cpSync(`${runs}/current`, `${runs}/other-${index}`, { recursive: true }));
  return folder;
}

function yamlProfiles(count: number): Files {
  const profile = (index: number): string =>
    stringify({
      apiVersion: 'huoban.dev/v1alpha1',
      kind: 'Profile',
      metadata: { name: `layer-${index}` },
      spec: {
        policyRefs: ['commands'],
        layers: [{ name: `layer-${index}`, paths: [`src/module${index}/**`], content: ruleText(index) }],
      },
    });
  return Object.fromEntries(times(count, (index) => [`.huoban/profiles/layer-${index}.yaml`, profile(index)]));
}

export function commands({ rounds }: SuiteOptions): void {
  const row = table('Commands on an ordinary workspace', ['Command', 'huoban', '`node -e 0`', 'Target', 'Ratio']);
  const compare = (label: string, job: Job, target = 3): void => {
    const { ours, floor } = measure({ ours: job, floor: emptyNode() }, rounds * MORE_ROUNDS);
    row(label, cost(ours), cost(floor), `${target}×`, atMost(target, ours.ms / floor.ms));
  };

  const tenProfiles = scratch(huobanRules({ count: 10, isHalfScoped: true }));
  compare('`compile`, fresh, ten Profiles alone', {
    ...huoban(tenProfiles, 'compile'),
    prepare: resetter(tenProfiles),
  });
  const ordinary = inUse(ordinaryWorkspace());
  compare('`compile`, unchanged', huoban(ordinary, 'compile'));
  const edited = inUse(ordinaryWorkspace());
  compare('`compile`, after an edit', {
    ...huoban(edited, 'compile'),
    prepare: () => fs.appendFileSync(path.join(edited, '.huoban/profiles/rule-0.md'), '- Be brief.\n'),
  });
  for (const command of [...READERS.map((reader) => reader.command), ...OTHER_COMMANDS.map((line) => line.split(' '))])
    compare(`\`${command.join(' ')}\``, huoban(ordinary, ...command));
  compare('`run next`, beside 1,000 other Runs', huoban(besideOtherRuns(1000), 'run', 'next', 'current'));

  const example = scratch();
  fs.cpSync(path.join(REPOSITORY, 'examples', EXAMPLE), example, { recursive: true });
  compare('`print`, on the example', huoban(example, 'print', '--dry-run', EXAMPLE));
  compare('`preflight`, on the example', huoban(example, 'preflight', EXAMPLE, '--offline'));

  compare('`hook`', hook(ordinary), 2);
  const manyProfiles = { ...ordinaryWorkspace(), ...huobanRules({ count: 2000, isHalfScoped: true }) };
  compare('`hook`, beside 2,000 Markdown Profiles', hook(inUse(manyProfiles)), 2);
  compare('`hook`, beside 2,000 YAML Profiles', hook(inUse({ ...ordinaryWorkspace(), ...yamlProfiles(2000) })), 2);
}

export async function mcp({ rounds }: SuiteOptions): Promise<void> {
  const row = table('A warm MCP call on an ordinary workspace', ['Tool', 'Call', 'Command', 'Speed (at least 5×)']);
  const ordinary = inUse(ordinaryWorkspace());
  for (const { command, tool, input } of READERS) {
    const call = await warmCallMs(ordinary, tool, input, rounds * MORE_ROUNDS);
    const { cold } = measure({ cold: huoban(ordinary, '--json', ...command) }, rounds * MORE_ROUNDS);
    row(`\`${tool}\``, ms(call), ms(cold.ms), atLeast(5, cold.ms / call));
  }
}
