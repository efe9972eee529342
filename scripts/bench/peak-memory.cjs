// Preloaded into a measured process, to print its peak memory in KiB as the last line of its standard error.
const fs = require('node:fs');

function peakKib() {
  // On Linux, maxRSS starts at the size of the parent process.
  if (process.platform === 'linux') return /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
  return process.resourceUsage().maxRSS;
}

process.on('exit', () => fs.writeSync(2, `\n${peakKib()}`));
