import { splitList } from '../formats/lists.js';

const UNIX = ['linux', 'darwin', 'freebsd', 'openbsd', 'netbsd', 'sunos', 'aix', 'android'];

const SYSTEMS = new Map<string, string[]>([
  ...[...UNIX, 'win32'].map((system): [string, string[]] => [system, [system]]),
  ['macos', ['darwin']],
  ['mac', ['darwin']],
  ['windows', ['win32']],
  ['unix', UNIX],
  ['posix', UNIX],
]);

const PROCESSORS = new Map([
  ['amd64', 'x64'],
  ['x86_64', 'x64'],
  ['aarch64', 'arm64'],
]);

export const PLATFORM_NAMES = [...SYSTEMS.keys()];

/** Reads `linux`, `macos-arm64` or a list such as `linux, macos`. */
export const parsePlatforms = (text: string): { system: string; processor?: string }[] =>
  splitList(text.toLowerCase().replaceAll('|', ',')).map((item) => {
    const [system = '', processor] = item.split(/[-/]/);
    return { system, processor };
  });

export const isThisPlatform = (text: string): boolean =>
  parsePlatforms(text).some(
    ({ system, processor = process.arch }) =>
      SYSTEMS.get(system)?.includes(process.platform) && (PROCESSORS.get(processor) ?? processor) === process.arch,
  );
