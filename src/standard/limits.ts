const MIB = 1024 * 1024;

export interface SizeLimit {
  bytes: number;
  /** What the limit is for, as a finding says it. */
  subject: string;
}

export const OBJECT_FILE: SizeLimit = { bytes: 4 * MIB, subject: 'an object file' };
export const HOST_CONFIG_FILE: SizeLimit = { bytes: 4 * MIB, subject: "a host's config file" };
export const MARKDOWN_TO_IMPORT: SizeLimit = { bytes: MIB, subject: 'a Markdown file to import' };
export const SKILL_FOLDER: SizeLimit = { bytes: 64 * MIB, subject: 'a skill folder' };
export const RUN_FILE: SizeLimit = { bytes: 64 * MIB, subject: "a Run's file" };
export const MAX_OBJECTS = 50_000;
export const MAX_NESTING = 64;
