import fs from 'node:fs';
import path from 'node:path';
import { object, project, REPOSITORY, scratch, workspace } from '../support/project.js';

export const REVIEW = 'example.com/review';

export const skill = (name, more = {}) =>
  object('Skill', name, { capabilities: [REVIEW], sideEffects: { declared: ['readFile'] }, ...more });

export const server = (name, source, more = {}) =>
  object('Adapter', name, {
    source: { type: 'mcp', ...source },
    capabilities: [],
    sideEffects: { declared: [] },
    ...more,
  });

export const flow = (stages: object[] = [{ id: 'review', requires: { capability: REVIEW } }], more = {}) =>
  object('Flow', 'main', { stages, ...more });

export const policy = (name, rules, defaults?) => object('Policy', name, { rules, defaults });

/** A workspace whose objects are all in one file that applies nothing by itself. */
export const withObjects = (objects: string[], files = {}) =>
  workspace(['claude'], { '.huoban/flows/objects.yaml': objects.join('---\n'), ...files });

export function example(name = 'idea-to-spec-review', root = scratch()) {
  fs.cpSync(path.join(REPOSITORY, 'examples', name), root, { recursive: true });
  return project({}, root);
}

export const statusOf = (holder, type) => holder.conditions.find((condition) => condition.type === type)?.status;
