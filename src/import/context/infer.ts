import type { StringMap } from '../../standard/json.js';

// The standard's usual layer names, by the words of English and Chinese headings. The first match wins.
const TOPICS: readonly [name: string, words: RegExp][] = [
  ['testing', /\btest(?:s|ing)?\b|测试|測試/i],
  ['review', /\breviews?\b|pull requests?|\bPRs?\b|评审|审查|審查/i],
  ['risk', /\b(?:risks?|security|safety|danger\w*|pitfalls?|gotchas?)\b|风险|風險|安全|禁止|注意事项/i],
  ['commands', /\b(?:commands?|scripts?|build(?:ing)?|setup)\b|命令|指令|脚本|构建/i],
  ['style', /\b(?:style|conventions?|format(?:ting)?|naming|lint(?:ing)?|standards)\b|风格|風格|规范|規範|约定|命名/i],
  ['architecture', /\b(?:architecture|structure|design|layout|modules?|stack)\b|架构|架構|结构|结構|设计|模块|技术栈/i],
  ['domain', /\b(?:domain|glossary|terminology|concepts?|business)\b|领域|領域|术语|业务|概念/i],
  ['history', /\b(?:history|changelog|decisions?)\b|历史|歷史|变更|决策/i],
  ['context', /\b(?:overview|context|about|introduction|background|purpose)\b|概述|概览|简介|背景|介绍/i],
];

/** The usual layer name for a heading, if one fits. */
export const topicOf = (title: string): string | undefined => TOPICS.find(([, words]) => words.test(title))?.[0];

const RUNNER =
  /^(?:npm|pnpm|yarn|bun|npx|deno|make|just|task|cargo|go|dotnet|mvn|gradle|\.\/\w+|uv|poetry|python3?|pytest|tox|ruff|bundle|rake|mix|swift|composer|nx|turbo|vitest|jest|eslint|tsc)(?: |$)/;

const COMMAND_KEYS: readonly [key: string, words: RegExp][] = [
  ['testCommand', /(?:^| )(?:test|pytest|vitest|jest|tox|rspec)(?: |$)/],
  ['buildCommand', /(?:^| )build(?: |$)/],
  ['lintCommand', /(?:^| )(?:lint|eslint|clippy|ruff check|vet)(?: |$)/],
  ['formatCommand', /(?:^| )(?:format|fmt)(?: |$)/],
];

const LONGEST_COMMAND = 200;

/** Commands in code spans and on lines of their own, by what they seem to do. The first of each sort wins. */
export function commandsIn(text: string): StringMap {
  const found: StringMap = {};
  let isFenced = false;
  for (const line of text.split('\n')) {
    if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    const candidates = isFenced ? [line] : line.split('`').filter((_, index) => index % 2 === 1);
    for (const candidate of candidates.filter(({ length }) => length <= LONGEST_COMMAND)) {
      const command = candidate
        .replace(/^\s*\$ /, '')
        .replace(/\s#.*/, '')
        .trim();
      const key =
        RUNNER.test(command) &&
        !/ (?:install|add) /.test(command) &&
        COMMAND_KEYS.find(([, words]) => words.test(command))?.[0];
      if (key) found[key] ??= command;
    }
  }
  return found;
}
