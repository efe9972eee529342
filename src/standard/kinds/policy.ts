import type { Capabilities, Envelope, HostId, Status } from '../envelope.js';
import type { SideEffectNames } from '../side-effects.js';
import type { TrustLevel } from './trust.js';

/** What happens to a matching action. The strictest match across all Policies wins. */
export type Effect = 'allow' | 'requireApproval' | 'deny';

/**
 * What a rule is about. Every key must match; one value of a key is enough.
 * @minProperties 1
 */
export interface RuleMatch {
  /** Side effects, such as `publishRemote`. */
  sideEffects?: SideEffectNames;
  /** Leading words of a command: `git push` matches `git push -f`, not `git pushy`. */
  commands?: string[];
  /** Whole commands. */
  exactCommands?: string[];
  /** Globs of files, as in `.gitignore`. `~/` starts at the home folder and `//` at the file system's root. */
  paths?: string[];
  /** Network domains: `example.com`, `*.example.com` or `*`. */
  domains?: string[];
  /** MCP tools, as `server` or `server/tool`. */
  tools?: string[];
  /** Capabilities of a Skill or Adapter. */
  capabilities?: Capabilities;
  /** Trust levels of a Skill or Adapter. */
  trustLevels?: TrustLevel[];
}

export interface PolicyRule {
  /** What happens to a matching action. */
  effect: Effect;
  /** What the rule is about. */
  when: RuleMatch;
  /** Shown to whoever the rule stops. */
  reason?: string;
  /** Limits the rule to these hosts. */
  hosts?: HostId[];
}

export interface PolicyDefaults {
  /** What happens to a Skill or Adapter with unknown side effects. The default is `requireApproval`. */
  unknownSideEffect?: Effect;
}

export interface PolicySpec {
  /** What happens where no rule decides. */
  defaults?: PolicyDefaults;
  /** The rules. Their order does not matter. */
  rules?: PolicyRule[];
  /** Set to false so that `compile` does not install the guard hook for this Policy. */
  guard?: boolean;
}

/** Permission and approval rules. */
export interface Policy extends Envelope {
  /** Permission and approval rules. */
  kind: 'Policy';
  /** What is wanted. */
  spec: PolicySpec;
  status?: Status;
}
