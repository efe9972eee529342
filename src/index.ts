export * from './api/objects.js';
export * from './api/planning.js';
export * from './api/policy.js';
export * from './api/runs.js';
export * from './api/teams.js';
export * from './api/workspace.js';
