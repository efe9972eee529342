import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const SPY = `
const vm = require('node:vm');
if (process.env.AS_VERSION) Object.defineProperty(process, 'version', { value: process.env.AS_VERSION });
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    console.error(!options.cachedData ? 'absent' : this.cachedDataRejected ? 'rejected' : 'used');
  }
};
`;

function cachesUnder(version?) {
  const folder = project({ 'spy.cjs': SPY, '.huoban/config.yaml': 'hosts: [agents]\n' });
  const env = { NODE_OPTIONS: '--require ./spy.cjs', AS_VERSION: version };
  const { status, stderr } = folder.run(['validate'], { env });
  expect(status).toBe(0);
  return [...new Set(stderr.trim().split('\n'))];
}

test('the Node that built the package starts from its code caches', () => {
  expect(cachesUnder()).toEqual(['used']);
});

test('another version of Node is never handed them, since it may accept them and crash', () => {
  expect(cachesUnder('v20.0.0')).toEqual(['absent']);
});
