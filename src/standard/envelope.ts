import type { JsonMap, StringMap } from './json.js';

export const API_VERSION = 'huoban.dev/v1alpha1';

/**
 * Letters, digits, `.`, `_` and `-`, with at most one `owner/` prefix.
 * @pattern ^([A-Za-z0-9\u00c0-\uffff][\w\u00c0-\uffff.-]*\/)?[A-Za-z0-9\u00c0-\uffff][\w\u00c0-\uffff.-]*$
 * @maxLength 253
 * @TJS-$comment Use letters, digits, `.`, `_` and `-`, with at most one `owner/` prefix.
 */
export type Name = string;

/**
 * `<dns-name>/<camelCase>`, such as `huoban.dev/designReview`.
 * @TJS-$comment Write `<dns-name>/<camelCase>`, such as `huoban.dev/designReview`.
 * @pattern ^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*\/[a-z][A-Za-z0-9]*$
 */
export type Capability = string;

/**
 * Capabilities, each `<dns-name>/<camelCase>`.
 * @TJS-type array
 * @items {"$ref":"#/definitions/Capability"}
 */
export type Capabilities = string[];

/**
 * `sha256:` and 64 hex digits.
 * @TJS-$comment Write `sha256:` and 64 lower-case hex digits.
 * @pattern ^sha256:[0-9a-f]{64}$
 */
export type Hash = string;

/**
 * A time such as `2026-06-23T12:00:00Z`.
 * @TJS-$comment Write a time such as `2026-06-23T12:00:00Z`.
 * @pattern ^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d{2}:\d{2}))?$
 */
export type Timestamp = string;

/**
 * Rises when the meaning of `spec` changes.
 * @TJS-type integer
 * @minimum 1
 */
export type Generation = number;

export const HOST_IDS = [
  'agents',
  'claude',
  'codex',
  'gemini',
  'copilot',
  'cursor',
  'opencode',
  'windsurf',
  'cline',
  'roo',
  'kilo',
  'kiro',
  'junie',
  'zed',
  'amp',
  'qwen',
  'trae',
  'aider',
] as const;

/** An AI coding host. `agents` is plain AGENTS.md. */
export type HostId = (typeof HOST_IDS)[number];

export interface NamedRef {
  /** The name of the object. */
  name: Name;
  /** Pins the reference to one generation of the object. */
  generation?: Generation;
}

/** A reference to an object: its name, or its name and generation. */
export type Ref = Name | NamedRef;

export const refName = (ref: Ref): string => (typeof ref === 'string' ? ref : ref.name);

/** What only one tool understands, keyed by host id or DNS name. */
export interface Extensions {
  [owner: string]: JsonMap;
}

export interface Metadata {
  /** Unique among the objects of one kind. */
  name: Name;
  /** Short strings for selecting objects. */
  labels?: StringMap;
  /** Free-form notes for tools. */
  annotations?: StringMap;
  /** Rises when the meaning of `spec` changes. */
  generation?: Generation;
  /** The author's own version string. */
  version?: string;
}

/** One observed fact about an object. */
export interface Condition {
  /** What the fact is about, such as `ProfileResolved`. */
  type: string;
  /** Whether the fact holds. */
  status: 'True' | 'False' | 'Unknown';
  /** A CamelCase word for why. */
  reason?: string;
  /** The same for people. */
  message?: string;
}

export const condition = (type: string, holds: boolean | undefined, reason: string, message?: string): Condition => ({
  type,
  status: holds === undefined ? 'Unknown' : holds ? 'True' : 'False',
  reason,
  ...(message && { message }),
});

/** What a tool observed. Authors do not write it. */
export interface Status {
  /** The generation that was observed; the status is stale if it differs from `metadata.generation`. */
  observedGeneration?: Generation;
  /** The observed facts. */
  conditions?: Condition[];
}

export interface Envelope {
  /** Where editors find the schema. huoban ignores it. */
  $schema?: string;
  /** The version of the standard. */
  apiVersion: 'huoban.dev/v1alpha1';
  /** The object's name, labels and generation. */
  metadata: Metadata;
  /** What only one tool understands, keyed by host id or DNS name. */
  extensions?: Extensions;
}

/** Marks an object that was read from another format; the value names the file. */
export const IMPORTED_FROM = 'huoban.dev/imported-from';
