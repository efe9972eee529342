import os from 'node:os';
import path from 'node:path';
import { stringify as toToml } from 'smol-toml';

/** Every turn has a network of its own, so the port is always free. */
export const MODEL_PORT = 8181;
const MODEL = `http://127.0.0.1:${MODEL_PORT}`;
const KEY = 'stand-in';

export const installFolder = (host) => path.join(process.env.HOSTS_DIR ?? path.join(os.tmpdir(), 'huoban-hosts'), host);

/** How to start each program against the stand-in model, trust a project in it, and call its tools. */
export const PROGRAMS = {
  claude: {
    name: '@anthropic-ai/claude-code',
    version: '2.1.358',
    executable: '@anthropic-ai/claude-code-linux-x64/claude',
    args: ['-p', 'hello'],
    env: { ANTHROPIC_BASE_URL: MODEL, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    home: (root) => ({ '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }) }),
    read: (file) => ({ name: 'Read', input: { file_path: file } }),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    mcp: (server, tool) => ({ name: `mcp__${server}__${tool}` }),
  },
  codex: {
    name: '@openai/codex',
    version: '0.177.4',
    executable: '.bin/codex',
    args: ['exec', '--sandbox', 'workspace-write', 'hello'],
    env: { STAND_IN_KEY: KEY },
    home: (root, hookStates = {}) => ({
      '.codex/config.toml': toToml({
        model: 'mock',
        model_provider: 'mock',
        model_providers: {
          mock: { name: 'mock', base_url: `${MODEL}/v1`, env_key: 'STAND_IN_KEY', wire_api: 'responses' },
        },
        projects: { [root]: { trust_level: 'trusted' } },
        hooks: { state: hookStates },
      }),
    }),
    read: (file) => ({ name: 'exec_command', input: { cmd: `cat '${file}'` } }),
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    mcp: (server, tool) => ({ namespace: `mcp__${server}`, name: tool }),
  },
  gemini: {
    name: '@google/gemini-cli',
    version: '0.72.0',
    executable: '.bin/gemini',
    args: ['-p', 'hello'],
    env: { GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: 'true' },
    home: (root) => ({
      '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'gemini-2.5-pro' },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    }),
    read: (file) => ({ name: 'read_file', input: { file_path: file } }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    mcp: (server, tool) => ({ name: `mcp_${server}_${tool}` }),
  },
  opencode: {
    name: 'opencode-ai',
    version: '1.19.5',
    executable: 'opencode-linux-x64/bin/opencode',
    args: ['run', 'hello'],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      npm_config_offline: 'true',
    },
    home: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'mock/m',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            models: { m: {} },
            options: { baseURL: `${MODEL}/v1`, apiKey: KEY },
          },
        },
      }),
    }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'A scripted step' } }),
    mcp: (server, tool) => ({ name: `${server}_${tool}` }),
  },
  copilot: {
    name: '@github/copilot',
    version: '1.0.102',
    executable: '.bin/copilot',
    args: ['-p', 'hello'],
    // No project file can grant Copilot a tool.
    defaultFlags: ['--allow-all-tools'],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'gpt-4.1',
      COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
    },
    home: (root) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) }),
    read: (file) => ({ name: 'view', input: { path: file } }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'A scripted step' } }),
    mcp: (server, tool) => ({ name: `${server}-${tool}` }),
  },
};

export const HOSTS = Object.keys(PROGRAMS);
