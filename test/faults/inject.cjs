// Breaks one file operation in a project. A test calls `inject`, or preloads this file with FAULT set to the options.
const fs = require('node:fs');

const OPERATIONS = {
  writes: ['writeFile', 'rename', 'copyFile', 'symlink', 'chmod', 'mkdir', 'rmdir', 'unlink', 'rm'],
  reads: ['open', 'readFile', 'readdir', 'readlink', 'stat', 'lstat'],
};
const NEEDS_SPACE = new Set(['writeFile', 'copyFile', 'symlink', 'mkdir']);

const systemError = (code, syscall) => Object.assign(new Error(`${code}: injected, ${syscall}`), { code, syscall });

/**
 * At operation number `at`, `fault` is `fail` (it alone fails), `kill` (the process dies) or `fill` (the disk is
 * full from then on). A write that is hit leaves half of its content. Returns the way to stop, which gives the count.
 */
function inject({ root, operations, fault, at }) {
  const originals = {};
  let count = 0;
  let isNested = false;
  for (const name of OPERATIONS[operations]) {
    const original = (originals[`${name}Sync`] = fs[`${name}Sync`]);
    fs[`${name}Sync`] = (...args) => {
      const isCounted = !isNested && args.slice(0, 2).some((arg) => typeof arg === 'string' && arg.startsWith(root));
      if (!isCounted) return original(...args);
      count++;
      if (fault === 'fill' ? count >= at && NEEDS_SPACE.has(name) : count === at) {
        if (name === 'writeFile') original(args[0], args[1].slice(0, args[1].length / 2));
        if (fault === 'kill') process.kill(process.pid, 'SIGKILL');
        throw systemError(fault === 'fill' ? 'ENOSPC' : 'EIO', name);
      }
      isNested = true;
      try {
        return original(...args);
      } finally {
        isNested = false;
      }
    };
  }
  return () => {
    Object.assign(fs, originals);
    return count;
  };
}

if (process.env.FAULT) {
  const stop = inject(JSON.parse(process.env.FAULT));
  process.on('exit', () => fs.writeSync(2, `${stop()} operations\n`));
}

module.exports = { inject };
