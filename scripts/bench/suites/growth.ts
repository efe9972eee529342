import { hook, inUse, libraryCall, READERS } from '../everyday.js';
import { warmCallMs } from '../mcp-client.js';
import { huoban, measure, type Job } from '../measure.js';
import { flowFiles, huobanRules, ordinaryWorkspace, ruleText, times } from '../projects.js';
import { atMost, cost, ms, table, type SuiteOptions } from '../report.js';
import { resetter, scratch, writeFiles, type Files } from '../scratch.js';

// Ten times the input may take ten times as long, and a fifth more for noise and garbage collection.
const LINEAR = 12;
const COLUMNS = ['Work', 'A tenth of the size', 'Full size', `Growth (at most ${LINEAR}×)`];

const fresh = (job: Job): Job => ({ ...job, prepare: resetter(job.cwd) });

/** Makes a function that measures the same work in a small and a large folder. */
function comparer(
  title: string,
  rounds: number,
): (label: string, folders: string[], job: (cwd: string) => Job) => void {
  const row = table(title, COLUMNS);
  return (label, folders, job) => {
    const { small, large } = measure({ small: job(folders[0]!), large: job(folders[1]!) }, rounds);
    row(label, cost(small), cost(large), atMost(LINEAR, large.ms / small.ms));
  };
}

function importingNewRules(cwd: string): Job {
  let edits = 0;
  const prepare = (): void => {
    writeFiles(cwd, { [`.cursor/rules/added-${++edits}.mdc`]: `---\nalwaysApply: true\n---\nEdit ${edits}.\n` });
  };
  return { ...huoban(cwd, 'import'), prepare };
}

async function everyFace(rounds: number, scale: number): Promise<void> {
  const folders = [scale / 10, scale].map((size) => inUse(ordinaryWorkspace(size)));
  const compare = comparer(`Commands and the library at ${scale} times the ordinary workspace`, rounds);
  const commands = [
    ...READERS.map(({ command }) => command),
    ['compile'],
    ['compile', '--check'],
    ['explain', '--host', 'claude'],
    ['explain', 'AGENTS.md:1'],
    ['explain', '--format', 'html'],
    ['policy', 'check', '--', 'tool0', 'run'],
    ['run', 'status', 'current'],
    ['run', 'verify', 'current'],
    ['share'],
  ];
  for (const command of commands) compare(`\`${command.join(' ')}\``, folders, (cwd) => huoban(cwd, ...command));
  compare('`hook`', folders, hook);
  compare('library `validate`', folders, (cwd) => libraryCall(cwd, 'validate'));
  compare('library `compile`', folders, (cwd) => libraryCall(cwd, 'compile'));
  compare('library `dryRun`', folders, (cwd) => libraryCall(cwd, 'dryRun', { target: 'work' }));
  compare('`import` of a new rule', folders, importingNewRules);

  const row = table(`Warm MCP calls at ${scale} times the ordinary workspace`, COLUMNS);
  for (const { tool, input } of READERS) {
    const small = await warmCallMs(folders[0]!, tool, input, rounds);
    const large = await warmCallMs(folders[1]!, tool, input, rounds);
    row(`\`${tool}\``, ms(small), ms(large), atMost(LINEAR, large / small));
  }
}

export async function growth({ rounds }: SuiteOptions): Promise<void> {
  for (const scale of [10, 100]) await everyFace(rounds, scale);
}

const sourceTree = (count: number): Files => ({
  'AGENTS.md': ruleText(0),
  ...Object.fromEntries(times(count, (n) => [`src/${n % 100}/${n % 10_000}/file-${n}.ts`, ''])),
});

function longMarkdown(bytes: number): Files {
  const text = times(Math.ceil(bytes / 1500), ruleText).join('\n');
  return { 'AGENTS.md': text.slice(0, text.lastIndexOf('\n', bytes - 1) + 1) };
}

export function extremes({ rounds }: SuiteOptions): void {
  const compare = comparer('The largest inputs', rounds);
  const sized = (size: number, files: (size: number) => Files): string[] =>
    [Math.round(size / 10), size].map((each) => scratch(files(each)));
  const freshInit = (cwd: string): Job => fresh(huoban(cwd, 'init'));

  const trees = sized(100_000, sourceTree);
  compare('`init` in a tree of 100,000 files', trees, freshInit);
  compare('`compile --check` there', trees, (cwd) => huoban(cwd, 'compile', '--check'));

  const long = sized(2 ** 20, longMarkdown);
  compare('`init` of a 1 MiB AGENTS.md', long, freshInit);
  compare('`compile --check` there', long, (cwd) => huoban(cwd, 'compile', '--check'));
  compare('`import AGENTS.md --as Profile` there', long, (cwd) =>
    huoban(cwd, 'import', 'AGENTS.md', '--as', 'Profile'),
  );

  const objects = sized(20_000, (count) => ({
    ...huobanRules({ count: count / 2, isHalfScoped: false }),
    ...flowFiles(3, count / 2),
  }));
  compare('`validate` of 20,000 objects', objects, (cwd) => huoban(cwd, 'validate'));
  compare('`compile` of them', objects, (cwd) => fresh(huoban(cwd, 'compile')));

  const flows = sized(1000, (stages) => ({
    '.huoban/config.yaml': 'hosts: [agents]\n',
    ...flowFiles(stages, stages * 10),
  }));
  compare('`print` of 1,000 stages and 10,000 providers', flows, (cwd) => huoban(cwd, 'print', '--dry-run', 'work'));
  compare('`preflight` of them', flows, (cwd) => huoban(cwd, 'preflight', 'work', '--offline'));
}
