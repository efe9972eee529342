import { loadBundle } from '../libraries/bundles.js';

const argv = process.argv.slice(2);
const isHook = argv[0] === 'hook' && argv.length === 2 && !argv[1]!.startsWith('-');
const { main } = loadBundle(isHook ? 'hook' : 'cli') as { main: (argv: string[]) => unknown };
main(argv);
