import { refuse } from '../../diagnostics/diagnostic.js';
import { compact, isMap, type JsonMap, type StringMap } from '../../standard/json.js';
import type { AdapterSource } from '../../standard/kinds/adapter.js';
import type { McpDialectId } from '../host.js';
import { textOf, type Dialect, type Writing } from './dialect.js';
import {
  BRACED,
  BRACED_WITH_DEFAULTS,
  EDITOR_STYLE,
  ENV_PREFIX,
  NO_VARIABLES,
  OPENCODE_STYLE,
  readVariables,
  SHELL_STYLE,
  soleVariable,
  writeVariables,
  type Variables,
} from './variables.js';

export const SERVER_FIELDS = ['command', 'args', 'env', 'url', 'headers', 'transport'] as const;

type Server = Pick<AdapterSource, (typeof SERVER_FIELDS)[number]>;

/** A host's keys for a server, apart from its variable syntax. */
interface Shape {
  write(server: Server): JsonMap;
  /** Renames the host's keys to the common ones. */
  read?(native: JsonMap): JsonMap;
}

const SERVER_TYPES: unknown[] = [
  undefined,
  'stdio',
  'local',
  'remote',
  'http',
  'streamable-http',
  'streamableHttp',
  'sse',
];

const filled = <T extends object>(values: T): T | undefined => (Object.keys(values).length > 0 ? values : undefined);

function readServer(written: JsonMap, variables: Variables): JsonMap {
  const reject = (problem: string): never => refuse('not-adopted', `It ${problem}.`);
  const text = (value: unknown): string =>
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
      ? readVariables(variables, String(value))
      : reject('has a list, a map or nothing where text belongs');
  const texts = (map: unknown): StringMap | undefined =>
    isMap(map) ? filled(Object.fromEntries(Object.entries(map).map(([key, value]) => [key, text(value)]))) : undefined;
  const { type, transport, command, args = [], env, url, headers } = written;
  if (!SERVER_TYPES.includes(type)) reject('has a type that is not stdio, HTTP or SSE');
  if (url)
    return compact({
      url: text(url),
      headers: texts(headers),
      transport: [type, transport].includes('sse') ? 'sse' : undefined,
    });
  if (!command) reject('has neither a command nor a URL');
  return compact({
    command: text(command),
    args: Array.isArray(args) ? filled(args.map(text)) : reject('has `args` that are no list'),
    env: texts(env),
  });
}

/** The server with the host's variable syntax; `undefined` if it cannot start without a variable. */
function withVariables(server: Server, variables: Variables, writing: Writing): Server | undefined {
  const written = (text: string): string | undefined => writeVariables(variables, text, writing);
  const values = (map: StringMap | undefined, what: string): StringMap | undefined => {
    const pairs = Object.entries(map ?? {}).flatMap(([key, text]): [string, string][] => {
      const value = written(text);
      if (value === undefined) writing.lose('loss-variable', `cannot fill in the ${what} ${key}, which is left out`);
      return value === undefined ? [] : [[key, value]];
    });
    return filled(Object.fromEntries(pairs));
  };
  const [start, ...args] = [server.url ?? server.command ?? '', ...(server.args ?? [])].map(written);
  if (start === undefined || args.includes(undefined)) {
    return writing.lose(
      'loss-variable',
      'expands no variable in a command, argument or URL, so it does not get the server',
    );
  }
  return server.url === undefined
    ? { command: start, args: filled(args as string[]), env: values(server.env, 'variable') }
    : { url: start, headers: values(server.headers, 'header'), transport: server.transport };
}

const dialect = (shape: Shape, variables: Variables): Dialect => ({
  write(common, writing) {
    const server = withVariables(common, variables, writing);
    return server && shape.write(server);
  },
  read: (native) => readServer(shape.read?.(native) ?? native, variables),
});

const endsIn = (segment: string, url: unknown): boolean => new RegExp(`/${segment}/?(?:\\?|$)`).test(textOf(url) ?? '');

/** A host that is told no transport tries both. Other hosts must be told, and the address is all there is to go by. */
const withTransport = (native: JsonMap): JsonMap => ({
  type: endsIn('sse', native.url) ? 'sse' : undefined,
  ...native,
});

/** The usual keys, with these values of `type`. */
const typed = (types: { stdio?: string; http?: string; sse?: string }): Shape => ({
  write: ({ transport = 'http', ...server }) => ({
    type: types[server.url === undefined ? 'stdio' : transport],
    ...server,
  }),
});

const UNTYPED: Shape = { ...typed({}), read: withTransport };

const GEMINI: Shape = {
  write: ({ transport, url, ...server }) => ({ [transport === 'sse' ? 'url' : 'httpUrl']: url, ...server }),
  // Its `url` is documented as SSE, and is often given an HTTP address all the same.
  read: ({ httpUrl, ...native }) =>
    httpUrl ? { ...native, url: httpUrl } : { type: endsIn('mcp', native.url) ? undefined : 'sse', ...native },
};

const WINDSURF: Shape = {
  write: (server) => ({ ...server }),
  read: ({ serverUrl, ...native }) => withTransport({ url: serverUrl, ...native }),
};

const OPENCODE: Shape = {
  write: ({ command, args = [], env, url, headers }) =>
    url === undefined
      ? { type: 'local', command: [command, ...args], environment: env }
      : { type: 'remote', url, headers },
  read({ type: _localOrRemote, command, environment, ...native }) {
    const [program, ...args]: unknown[] = Array.isArray(command) ? command : [];
    return withTransport({ ...native, command: program, args, env: environment });
  },
};

/** Splits off the keys for which `variableOf` names a variable. */
function splitVariables(
  map: StringMap | undefined,
  variableOf: (key: string, text: string) => string | undefined,
): [named: StringMap, rest: StringMap] {
  const all = Object.entries(map ?? {}).map(([key, text]) => ({ key, text, variable: variableOf(key, text) }));
  return [
    Object.fromEntries(all.flatMap(({ key, variable }) => (variable ? [[key, variable]] : []))),
    Object.fromEntries(all.flatMap(({ key, text, variable }) => (variable ? [] : [[key, text]]))),
  ];
}

// Codex expands nothing. It has keys that name variables instead.
const codex: Dialect = {
  write(common: Server, writing) {
    if (common.transport === 'sse')
      return writing.lose('loss-unsupported', 'cannot speak SSE, so it does not get the server');
    if (!/^[\w-]+$/.test(writing.name))
      return writing.lose(
        'loss-unsupported',
        'takes only letters, digits, `_` and `-` in the name of a server, so it does not get this one',
      );
    const [passed, env] = splitVariables(common.env, (key, text) => (soleVariable(text) === key ? key : undefined));
    const [bearer, others] = splitVariables(common.headers, (key, text) =>
      /^authorization$/i.test(key) && /^bearer /i.test(text) ? soleVariable(text.slice('Bearer '.length)) : undefined,
    );
    const [named, literal] = splitVariables(others, (_, text) => soleVariable(text));
    const server = withVariables({ ...common, env, headers: literal }, NO_VARIABLES, writing);
    return (
      server && {
        command: server.command,
        args: server.args,
        url: server.url,
        env_vars: filled(Object.keys(passed)),
        bearer_token_env_var: Object.values(bearer)[0],
        env: server.env,
        http_headers: server.headers,
        env_http_headers: filled(named),
      }
    );
  },
  read(native) {
    const map = (value: unknown): JsonMap => (isMap(value) ? value : {});
    const references = (pairs: [string, unknown][]): JsonMap =>
      Object.fromEntries(pairs.flatMap(([key, name]) => (typeof name === 'string' ? [[key, `\${${name}}`]] : [])));
    const passed: unknown[] = Array.isArray(native.env_vars) ? native.env_vars : [];
    const bearer = textOf(native.bearer_token_env_var);
    const env = { ...references(passed.map((name) => [String(name), name])), ...map(native.env) };
    const headers = {
      ...map(native.http_headers),
      ...references(Object.entries(map(native.env_http_headers))),
      ...(bearer && { Authorization: `Bearer \${${bearer}}` }),
    };
    return readServer({ ...native, env, headers }, NO_VARIABLES);
  },
};

export const MCP_DIALECTS: Record<McpDialectId, Dialect> = {
  claude: dialect(typed({ http: 'http', sse: 'sse' }), BRACED_WITH_DEFAULTS),
  codex,
  gemini: dialect(GEMINI, SHELL_STYLE),
  vscode: dialect({ ...typed({ stdio: 'stdio', http: 'http', sse: 'sse' }), read: withTransport }, EDITOR_STYLE),
  cursor: dialect(UNTYPED, EDITOR_STYLE),
  opencode: dialect(OPENCODE, OPENCODE_STYLE),
  windsurf: dialect(WINDSURF, ENV_PREFIX),
  roo: dialect(typed({ http: 'streamable-http', sse: 'sse' }), ENV_PREFIX),
  // Kilo rejects a project file that holds `{env:NAME}`.
  kilo: dialect(OPENCODE, { read: OPENCODE_STYLE.read }),
  untyped: dialect(UNTYPED, BRACED),
  literal: dialect(UNTYPED, NO_VARIABLES),
  zed: dialect(
    {
      ...UNTYPED,
      write: (server) => UNTYPED.write(server.url === undefined ? { ...server, args: server.args ?? [] } : server),
    },
    NO_VARIABLES,
  ),
  trae: dialect(UNTYPED, { projectRoot: true }),
};
