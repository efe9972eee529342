import type { Condition } from '../standard/envelope.js';
import { section, table } from './view.js';

/** Labelled values, without those that are empty. */
export const facts = (values: Readonly<Record<string, string | undefined>>): string =>
  table(
    Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : [])),
    '',
  );

export const conditionSection = (conditions: readonly Condition[] = []): string =>
  section(
    'Conditions',
    conditions.map(({ type, status, reason = '', message = '' }) => [type, status, reason, message]),
  );
