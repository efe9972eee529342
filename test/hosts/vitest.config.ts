import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/**/*.test.ts'],
    globalSetup: 'test/hosts/harness/install.ts',
    // The programs are heavy, and some give up on an MCP server that starts slowly.
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
