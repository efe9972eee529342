import { findCredential, redactSecrets } from '../standard/secrets.js';
import { shellWord } from './commands.js';

const HIDDEN = '[hidden]';
const SHORTEST_SECRET = 8;

/** A command as it may be tracked. The caller's shell has expanded its variables, so their values are looked for too. */
export function shownCommand(argv: readonly string[]): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    value.length >= SHORTEST_SECRET && findCredential(value, name) ? value : [],
  );
  const words = argv.map((word, index) => {
    const flag = /^--?[\w-]+$/.exec(argv[index - 1] ?? '')?.[0];
    const rest = redactSecrets(secrets.reduce((text, secret) => text.replaceAll(secret, HIDDEN), word));
    if (flag === '-u' || flag === '--user') return rest.replace(/:.+/s, `:${HIDDEN}`);
    return rest === word && findCredential(word, flag ?? 'command') ? HIDDEN : rest;
  });
  return words.map(shellWord).join(' ');
}
