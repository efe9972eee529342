/** One step of a transaction. Paths are from the project's root. */
export type Change =
  | { type: 'write'; path: string; content: string | Buffer; executable?: boolean; private?: boolean }
  | { type: 'link'; path: string; target: string }
  | { type: 'remove'; path: string };

export const writing = (path: string, content: string | Buffer): Change => ({ type: 'write', path, content });

export const removing = (path: string): Change => ({ type: 'remove', path });

export const formatJson = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;
