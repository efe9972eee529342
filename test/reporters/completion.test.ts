import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';

// Each asks a real shell what it would offer at the end of the line.
const ASK = {
  bash: (line) => [
    '-c',
    `source ./script; COMP_WORDS=(${words(line)}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _huoban; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  zsh: (line) => [
    '-fc',
    `compdef() {}; _files() {}; _describe() { print -l -- \${(M)\${(@P)2}:#$current*} }; source ./script; words=(${words(line)}); CURRENT=$#words; _huoban`,
  ],
  fish: (line) => ['--no-config', '-c', `source ./script; complete -C '${line}'`],
};

const words = (line) =>
  line
    .split(' ')
    .map((word) => `'${word}'`)
    .join(' ');
const isMissing = (shell) => process.platform === 'win32' || !!spawnSync(shell, ['--version']).error;

for (const [shell, ask] of Object.entries(ASK)) {
  describe.skipIf(isMissing(shell))(shell, () => {
    test('completes commands, subcommands, options and their choices', () => {
      const folder = project();
      folder.write({ script: folder.run(['completion', shell]).stdout });
      const env = { ...process.env, HOME: folder.root };
      const offers = (line) =>
        execFileSync(shell, ask(line), { cwd: folder.root, env, encoding: 'utf8' })
          .match(/^[^\s:]+/gm)
          ?.sort();
      expect(offers('huoban comp')).toEqual(['compile', 'completion']);
      expect(offers('huoban -C compile registry ')).toEqual(['sync']);
      expect(offers('huoban registry sync --up')).toEqual(['--update']);
      expect(offers('huoban validate --format ')).toEqual(['github', 'sarif', 'text']);
      expect(offers('huoban explain --host co')).toEqual(['codex', 'copilot']);
      expect(offers('huoban add sd')).toEqual(['sdd']);
      expect(offers('huoban completion ')).toEqual(['bash', 'fish', 'zsh']);
    });
  });
}

test('another shell is a wrong call', () => {
  expect(project().json('completion', 'csh')).toMatchObject({ status: 2, diagnostics: [{ code: 'usage' }] });
});
