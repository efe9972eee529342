import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { BIN, project, REPOSITORY, scratch } from './support/project.js';

const docs = fs
  .readdirSync(path.join(REPOSITORY, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md', ...docs.map((file) => path.join('docs', file))];
const read = (page) => fs.readFileSync(path.join(REPOSITORY, page), 'utf8');
const blocksOf = (page) =>
  [...read(page).matchAll(/^(`{3,})(.*)\n([^]*?)^\1$/gm)].map(([, , info, text]) => ({ info, text }));

/** A block with a title is a file to write, and an `sh` block is commands. `# exits N` marks one that must fail. */
function scriptOf(page) {
  const steps = blocksOf(page).map(({ info, text }) => {
    const file = /title=(\S+)/.exec(info)?.[1];
    if (file) return `mkdir -p "$(dirname '${file}')"\ncat > '${file}' <<'END_OF_FILE'\n${text}END_OF_FILE\n`;
    return info === 'sh'
      ? text.replace(/^(.*?)\s+# exits (\d).*$/gm, 'code=0; { $1; } || code=$?; test $code = $2')
      : '';
  });
  return `set -ex\n${steps.join('')}`;
}

describe.skipIf(process.platform === 'win32')('the commands of each page run as shown', () => {
  test.each(pages.filter((page) => blocksOf(page).some(({ info }) => info === 'sh')))('%s', async (page) => {
    const tools = project({
      'bin/huoban': { executable: `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` },
      'page.sh': scriptOf(page),
    });
    tools.write({ '.gitconfig': '[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' });
    const team = project({}, path.join(scratch(), 'project'));
    fs.mkdirSync(team.at('node_modules'), { recursive: true });
    fs.symlinkSync(REPOSITORY, team.at('node_modules/huoban'));
    const env = { PATH: `${tools.at('bin')}:${process.env.PATH}`, HOME: tools.root };
    execFileSync('git', ['init', '-q'], { cwd: team.root, env });
    team.write({ '.git/info/exclude': 'node_modules\n' });
    const running = promisify(execFile)('bash', [tools.at('page.sh')], { cwd: team.root, env, maxBuffer: 2 ** 26 });
    running.child.stdin!.end();
    expect(
      await running.then(
        () => 'ran',
        ({ stderr }) => stderr.slice(-2000),
      ),
    ).toBe('ran');
  });
});

test('every link between pages leads somewhere', () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#\s]+)[^)]*\)/g)].map(([, target]) =>
      path.join(path.dirname(page), target),
    ),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((target) => !fs.existsSync(path.join(REPOSITORY, target)))).toEqual([]);
});

test('the README lists every page', () => {
  expect(docs.filter((file) => !read('README.md').includes(`(docs/${file.replaceAll(path.sep, '/')})`))).toEqual([]);
});

test('the demo runs', () => {
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'scripts/demo.ts'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  expect(output).toMatch(/GEMINI\.md:7 comes from \.huoban\/profiles\/_project\.yaml:\d+.*\n.*every push/);
});
