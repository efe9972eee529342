import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

export const REPOSITORY = path.resolve(import.meta.dirname, '../..');
export const BIN = path.join(REPOSITORY, 'dist/bin/huoban.cjs');

/** A scratch folder that goes when the test ends. */
export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'huoban-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An object as YAML. */
export const object = (kind, name, spec, metadata = {}) =>
  stringify({ apiVersion: 'huoban.dev/v1alpha1', kind, metadata: { name, ...metadata }, spec });

/** A file's content is text, a Buffer, `{ link }` or `{ executable }`. */
export function project(files = {}, root = scratch()) {
  const at = (file) => path.join(root, file);
  const self = {
    root,
    /** Options for a library call. */
    cwd: root,
    at,
    write(more) {
      for (const [file, content] of Object.entries<any>(more)) {
        fs.mkdirSync(path.dirname(at(file)), { recursive: true });
        if (typeof content === 'string' || Buffer.isBuffer(content)) fs.writeFileSync(at(file), content);
        else if ('executable' in content) fs.writeFileSync(at(file), content.executable, { mode: 0o755 });
        else fs.symlinkSync(content.link, at(file));
      }
      return self;
    },
    read: (file) => fs.readFileSync(at(file), 'utf8'),
    edit: (file, from, to) => {
      const edited = self.read(file).replace(from, to);
      if (edited === self.read(file)) throw new Error(`${file} does not hold ${from}`);
      return self.write({ [file]: edited });
    },
    exists: (file) => !!fs.lstatSync(at(file), { throwIfNoEntry: false }),
    remove: (...paths) => paths.forEach((file) => fs.rmSync(at(file), { recursive: true })),
    /** Every file's content by path, without `.git` and the paths that `skips` matches. */
    snapshot(skips = /^\.huoban\/local\//, folder = '') {
      const found: Record<string, string> = {};
      for (const entry of fs.readdirSync(at(folder), { withFileTypes: true })) {
        const file = folder + entry.name;
        if (entry.name === '.git' || skips.test(entry.isDirectory() ? `${file}/` : file)) continue;
        if (entry.isDirectory()) Object.assign(found, self.snapshot(skips, `${file}/`));
        else found[file] = entry.isSymbolicLink() ? `-> ${fs.readlinkSync(at(file))}` : self.read(file);
      }
      return found;
    },
    /** Every file outside `.huoban`. */
    hostFiles: () => self.snapshot(/^\.huoban\//),
    /** Runs the built command. */
    run(args: string[], options: { cwd?: string; env?: object; input?: string } = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
        cwd: at(options.cwd ?? ''),
        env: {
          ...process.env,
          HUOBAN_DEBUG: '1',
          NODE_EXTRA_CA_CERTS: undefined,
          FORCE_COLOR: undefined,
          ...options.env,
        },
        input: options.input,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
      return { status, stdout, stderr };
    },
    /** Runs the built command with `--json`. */
    json(...args: string[]) {
      const { status, stdout, stderr } = self.run(['--json', ...args]);
      if (!stdout) throw new Error(stderr);
      return { status, ...JSON.parse(stdout) };
    },
    git: (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
  };
  return self.write(files);
}

/** A project with a config for these hosts. */
export const workspace = (hosts: string[], files = {}) =>
  project({ '.huoban/config.yaml': `hosts: [${hosts.join(', ')}]\n`, ...files });

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
