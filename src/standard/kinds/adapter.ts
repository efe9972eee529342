import type { Capabilities, Envelope, Extensions, HostId, Ref, Status } from '../envelope.js';
import type { HostFile } from '../host-file.js';
import type { StringMap } from '../json.js';
import type { Requirement } from '../requirement.js';
import type { DeclaredSideEffects } from '../side-effects.js';
import type { CheckpointAdvice } from './skill.js';

/** Where the outside capability lives. Variables are written `${NAME}` and never expanded into a file. */
export interface AdapterSource {
  /** A skill folder's SKILL.md, a subagent, a slash command, an MCP server or a hook. */
  type: 'skillMd' | 'agentMd' | 'commandMd' | 'mcp' | 'hook';
  /**
   * The name that hosts know it by. The default is its folder's or file's name, or for an MCP server the Adapter's.
   * @minLength 1
   */
  name?: string;
  /** The Markdown file. It is looked for under `.huoban/`, beside this file, then from the project's root. */
  path?: string;
  /** The program of a stdio MCP server, or the command line of a hook. */
  command?: string;
  /** The arguments of a stdio MCP server. */
  args?: string[];
  /** The environment of a stdio MCP server. */
  env?: StringMap;
  /** The address of a remote MCP server. */
  url?: string;
  /** The HTTP headers for a remote MCP server. */
  headers?: StringMap;
  /** How a remote MCP server is spoken to. The default is `http`. */
  transport?: 'http' | 'sse';
  /** When a hook runs, by Claude Code's name for the event, such as `PreToolUse`, `PostToolUse` or `Stop`. */
  event?: string;
  /** What a hook runs for, such as the tools `Edit|Write` by Claude Code's names. The default is everything. */
  matcher?: string;
  /**
   * The seconds after which the host stops a hook.
   * @exclusiveMinimum 0
   */
  timeout?: number;
}

export interface AdapterMapping {
  /** Where each of its inputs comes from. */
  inputs?: StringMap;
  /** Where each of its outputs goes. */
  outputs?: StringMap;
}

export interface AdapterSpec {
  source: AdapterSource;
  /** What it can do. May be empty. */
  capabilities: Capabilities;
  /** What using it does to the world. */
  sideEffects: DeclaredSideEffects;
  /** How its inputs and outputs relate to a Run's. */
  mapping?: AdapterMapping;
  checkpoint?: CheckpointAdvice;
  /** The record of its review. */
  trustRef?: Ref;
  /** What to do when it is unavailable. */
  fallback?: unknown;
  /** What a machine needs to use it. */
  requirements?: Requirement[];
  /** Limits it to these hosts. */
  hosts?: HostId[];
  /** The host files that held it when it was adopted. `compile` keeps it there. */
  files?: HostFile[];
  /** Keys that only one host knows, keyed by host id. */
  extensions?: Extensions;
}

/** An outside capability, normalised. */
export interface Adapter extends Envelope {
  /** An outside capability, normalised. */
  kind: 'Adapter';
  /** What is wanted. */
  spec: AdapterSpec;
  status?: Status;
}
