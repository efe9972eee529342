/** Something that a machine must have before work starts. */
export interface Requirement {
  /** What sort of thing is needed. */
  type: 'executable' | 'env' | 'file' | 'platform' | 'mcpServer';
  /**
   * The executable, variable, path, platform or MCP Adapter.
   * @minLength 1
   */
  name: string;
  /** For an executable: a semver range. */
  version?: string;
  /** For an MCP server: the tools that it must list. */
  tools?: string[];
  /** Work can start without it. */
  optional?: boolean;
  /** Why it is needed. */
  reason?: string;
  /** Whether an author declared it or a tool inferred it. */
  origin?: 'declared' | 'inferred';
  /** A person's verdict on an inferred Requirement. No tool changes it. */
  reviewStatus?: 'pending' | 'approved' | 'rejected';
}
