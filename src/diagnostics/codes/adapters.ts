import type { CodeTable } from '../code-entry.js';

export const adapterCodes = {
  'adapter-source-missing': {
    severity: 'error',
    meaning: 'The file that an Adapter points at does not exist.',
    hint: "Correct `path`, which is looked for under `.huoban/`, beside the Adapter's file and from the project's root, or delete the Adapter.",
  },
  'skill-format': {
    severity: 'warning',
    meaning: 'A SKILL.md breaks a rule of the Agent Skills specification, so some hosts may skip it.',
    hint: 'Start the file with front matter that has the name of its folder and a description of at most 1024 characters.',
  },
  'unknown-hook-event': {
    severity: 'warning',
    meaning: "A hook's event is close to the name of a known event, and is probably misspelt.",
    hint: "Use Claude Code's name for the event.",
  },
  'variable-spelling': {
    severity: 'warning',
    meaning: "A server refers to a variable in one host's spelling, which the other hosts pass on as text.",
    hint: 'Write `${NAME}`, and each host gets its own spelling.',
  },
  'literal-credential': {
    severity: 'error',
    secret: true,
    meaning: 'An Adapter holds what looks like a credential, which `compile` would copy into the files of every host.',
    hint: 'Write `${NAME}` and set that variable. If it is no secret, add the annotation `huoban.dev/not-a-credential: "true"`.',
  },
  'credential-not-adopted': {
    severity: 'warning',
    secret: true,
    meaning: 'An entry of a host file holds what looks like a credential. It stays there, and is copied nowhere.',
    hint: "Replace the value with the host's reference to an environment variable, then run `huoban import`.",
  },
  'loss-dropped-keys': {
    severity: 'warning',
    loss: true,
    meaning: 'A host has no equivalent for some keys of a skill, subagent, command or MCP server.',
    hint: "Put the host's own keys under `extensions` in an Adapter, limit the Adapter with `hosts`, or accept the loss.",
  },
  'loss-tool-restriction': {
    severity: 'warning',
    loss: true,
    meaning: 'On this host a subagent, command or MCP server may use more tools than its source allows.',
    hint: 'If the limit matters, leave the host out of `hosts` in an Adapter for it.',
  },
  'loss-variable': {
    severity: 'warning',
    loss: true,
    meaning: 'A host cannot refer to a variable where an Adapter does. huoban never writes the value in its place.',
    hint: 'Pass the variable under its own name in `env`, as `NAME: ${NAME}`, or limit the Adapter with `hosts`.',
  },
} satisfies CodeTable;
