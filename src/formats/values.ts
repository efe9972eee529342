import { valueAt, type JsonMap, type ValuePath } from '../standard/json.js';

/** Sets a value in place, making the maps and lists on the way; `undefined` removes it. */
export function setValueAt(root: JsonMap, path: ValuePath, value: unknown): void {
  const [key, parentPath] = [path.at(-1)!, path.slice(0, -1)];
  const parent = valueAt(root, parentPath);
  if (typeof parent !== 'object' || parent === null) {
    if (value !== undefined) setValueAt(root, parentPath, wrap(key, value));
  } else if (Array.isArray(parent)) {
    parent.splice(Number(key), 1, ...(value === undefined ? [] : [value]));
  } else if (value === undefined) {
    Reflect.deleteProperty(parent, key);
  } else {
    // Assigning to `__proto__` would set no key.
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  }
}

/** The list or map that holds only this value. */
export const wrap = (key: string | number, value: unknown): object =>
  typeof key === 'number' ? [value] : { [key]: value };
