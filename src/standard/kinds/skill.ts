import type { Capabilities, Envelope, Ref, Status } from '../envelope.js';
import type { Requirement } from '../requirement.js';
import type { DeclaredSideEffects } from '../side-effects.js';

export interface SkillInput {
  /** The input's name. */
  name: string;
  /** The type of value or Artifact that it takes. */
  type?: string;
}

export interface SkillOutput {
  /** The output's name. */
  name: string;
  /** The type of Artifact that it is. */
  artifactType?: string;
}

/** Advice that a person should look at the result. */
export interface CheckpointAdvice {
  /** Whether a Checkpoint is advised. */
  recommended?: boolean;
  /** Why. */
  reason?: string;
}

export interface SkillSpec {
  /** What the Skill can do. */
  capabilities: Capabilities;
  /** What using it does to the world. */
  sideEffects: DeclaredSideEffects;
  /** When to use it. */
  description?: string;
  /** Markdown that tells the agent how to do the work. */
  instructions?: string;
  /** What it takes. */
  inputs?: SkillInput[];
  /** What it gives. */
  outputs?: SkillOutput[];
  /** Names of the Profile layers that matter to it. */
  profileHints?: string[];
  checkpoint?: CheckpointAdvice;
  /** The Adapter that carries it out. */
  adapterRef?: Ref;
  /** What a machine needs to use it. */
  requirements?: Requirement[];
}

/** One reusable capability. */
export interface Skill extends Envelope {
  /** One reusable capability. */
  kind: 'Skill';
  /** What is wanted. */
  spec: SkillSpec;
  status?: Status;
}
