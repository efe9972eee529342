import fs from 'node:fs';
import { packagePath } from './bundles.js';

export const version = (): string =>
  (JSON.parse(fs.readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
