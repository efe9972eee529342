import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { HOSTS, installFolder, PROGRAMS } from './programs.js';

function isInstalled(host) {
  const { name, version } = PROGRAMS[host];
  const manifest = `${installFolder(host)}/node_modules/${name}/package.json`;
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).version === version;
}

/** Installs the pinned programs (1.4 GB) outside the project. */
export function setup() {
  if (process.platform !== 'linux' || process.arch !== 'x64' || process.getuid() !== 0)
    throw new Error('The real hosts run in network and PID namespaces, which takes root on Linux x64.');
  for (const host of HOSTS.filter((host) => !isInstalled(host))) {
    const { name, version } = PROGRAMS[host];
    const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefix', installFolder(host)];
    execFileSync('npm', ['install', ...options, `${name}@${version}`], { stdio: 'inherit' });
  }
}
