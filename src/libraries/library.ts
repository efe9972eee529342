import { loadBundle } from './bundles.js';

interface Libraries {
  braces: typeof import('./entries/braces.js');
  diff: typeof import('./entries/diff.js');
  graph: typeof import('./entries/graph.js');
  ignore: typeof import('./entries/ignore.js');
  jsonc: typeof import('./entries/jsonc.js');
  markdown: typeof import('./entries/markdown.js');
  mcpClient: typeof import('./entries/mcpClient.js');
  mcpServer: typeof import('./entries/mcpServer.js');
  picomatch: typeof import('./entries/picomatch.js');
  programs: typeof import('./entries/programs.js');
  prompts: typeof import('./entries/prompts.js');
  quickYaml: typeof import('./entries/quickYaml.js');
  shell: typeof import('./entries/shell.js');
  tokens: typeof import('./entries/tokens.js');
  toml: typeof import('./entries/toml.js');
  tomlPatch: typeof import('./entries/tomlPatch.js');
  watch: typeof import('./entries/watch.js');
  yaml: typeof import('./entries/yaml.js');
}

/** A third-party library, loaded when first needed so that no command pays for another's. */
export const library = <Name extends keyof Libraries>(name: Name): Libraries[Name] =>
  loadBundle(name) as Libraries[Name];
