import { formatJson } from '../../files/change.js';
import type { HostId } from '../../standard/envelope.js';
import type { Permission, SettingsEntry } from './dialect.js';

/** How a host is made to run `huoban hook` before each tool call. */
export interface Launcher {
  file: string;
  /** Its entries in a shared file, or the whole file's text. */
  content(): SettingsEntry[] | string;
  /** What the hook can ask the person about. Of the rest it can only block. */
  asksAbout: readonly Permission['type'][];
  /** What the host does not tell the hook enough about. */
  blindTo?: readonly Permission['type'][];
  /** The host also runs that host's hook, so a second one would fire twice. */
  sharedWith?: HostId;
  /** The setting in `file` with which a project turns all hooks off. */
  offSwitch?: { key: string[]; value: boolean };
  /** What a person must do before the host runs the hook, going on from the host's name. */
  caveat?: string;
}

const LOCAL_PROGRAM = 'node_modules/.bin/huoban';
const EVERYTHING = ['command', 'exactCommand', 'read', 'write', 'domain', 'tool'] as const;

/** Climbs to the workspace, and runs the project's huoban or else the PATH's. With neither, the call goes on. */
function posixScript(host: HostId, start = ''): string {
  const climb = 'until [ -d .huoban ] || [ . -ef .. ]; do cd .. || break; done';
  const local = `if [ -x ${LOCAL_PROGRAM} ]; then ${LOCAL_PROGRAM} hook ${host}`;
  const otherwise = host === 'cursor' ? 'else echo {}; ' : '';
  return `${start}${climb}; ${local}; elif command -v huoban >/dev/null; then huoban hook ${host}; ${otherwise}fi`;
}

function powerShellScript(host: HostId): string {
  const climb = 'while (!(Test-Path .huoban) -and (Split-Path (Get-Location))) { cd .. }';
  const found = `Get-Command ./${LOCAL_PROGRAM}.cmd, huoban.cmd, huoban.exe -ErrorAction Ignore | select -First 1`;
  // Cursor also runs Claude Code's hook, and on Windows its input may not reach a program in the middle of a line.
  const run = `if ($guard${host === 'claude' ? ' -and !$env:CURSOR_PROJECT_DIR' : ''}) { & $guard hook ${host} }`;
  return `${climb}; $guard = ${found}; ${run}; exit [int]$LASTEXITCODE`;
}

/** One line for both shells, since hosts run it in PowerShell on Windows. Each takes the other's part for a comment. */
const script = (host: HostId, start?: string): string =>
  `echo \`# <#\` >/dev/null; ${posixScript(host, start)}; exit #> >$null; ${powerShellScript(host)}`;

const nested = (event: string, command: string): SettingsEntry[] => [
  { key: ['hooks', event], value: { hooks: [{ type: 'command', command }] }, item: true },
];

const OPENCODE_PLUGIN = `// Written by \`huoban compile\`. It asks huoban about each tool call.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { normalize } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const shell = process.platform === "win32";

export const HuobanGuard = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    const local = normalize("./${LOCAL_PROGRAM}");
    const program = existsSync(root + local) ? local : "huoban";
    const input = JSON.stringify({ tool_name: tool, tool_input: args, cwd: directory });
    const { status, stderr } = spawnSync(program, ["hook", "opencode"], { cwd: root, shell, input, encoding: "utf8" });
    if (status === 2) throw new Error(stderr);
  },
});
`;

export const LAUNCHERS: Readonly<Partial<Record<HostId, Launcher>>> = {
  claude: {
    file: '.claude/settings.json',
    // Claude runs a hook wherever its shell has moved to.
    content: () => nested('PreToolUse', script('claude', 'cd "${CLAUDE_PROJECT_DIR:-.}"; ')),
    asksAbout: EVERYTHING,
    offSwitch: { key: ['disableAllHooks'], value: true },
  },
  codex: {
    file: '.codex/hooks.json',
    content: () => nested('PreToolUse', script('codex')),
    asksAbout: [],
    caveat: 'skips the guard, without a word, until each person has trusted the hook in Codex',
  },
  gemini: {
    file: '.gemini/settings.json',
    content: () => nested('BeforeTool', script('gemini')),
    asksAbout: [],
    offSwitch: { key: ['hooksConfig', 'enabled'], value: false },
  },
  copilot: {
    file: '.github/hooks/huoban.json',
    content: () => {
      const hook = { type: 'command', bash: posixScript('copilot'), powershell: powerShellScript('copilot') };
      return formatJson({ version: 1, hooks: { preToolUse: [hook] } });
    },
    asksAbout: EVERYTHING,
    sharedWith: 'claude',
  },
  cursor: {
    file: '.cursor/hooks.json',
    content: () => [
      { key: ['version'], value: 1, scaffold: true },
      { key: ['hooks', 'beforeShellExecution'], value: { command: posixScript('cursor') }, item: true },
      {
        key: ['hooks', 'preToolUse'],
        value: { command: posixScript('cursor'), matcher: 'Read|Write|Delete|Grep' },
        item: true,
      },
    ],
    asksAbout: ['command', 'exactCommand'],
    blindTo: ['tool', 'domain'],
  },
  opencode: { file: '.opencode/plugins/huoban.js', content: () => OPENCODE_PLUGIN, asksAbout: [] },
};

export const HOOKED_HOSTS = Object.keys(LAUNCHERS) as HostId[];

export const hookedHost = (name: string): HostId | undefined => HOOKED_HOSTS.find((id) => id === name.toLowerCase());
