import type { CodeTable } from '../code-entry.js';

export const compileCodes = {
  'output-stale': {
    severity: 'error',
    meaning: 'A host file is missing, out of date or left over. Nobody has edited it.',
    hint: 'Run `huoban compile`.',
  },
  'output-edited': {
    severity: 'error',
    meaning: 'A host file was edited after huoban wrote or adopted it, so `compile` does not touch it.',
    hint: 'Run `huoban import` to keep the edit, or `huoban compile --force` to replace it and keep a backup.',
  },
  'output-occupied': {
    severity: 'error',
    meaning: '`compile` would write where there is a file or entry that huoban never adopted.',
    hint: 'Run `huoban import` to adopt it, or `huoban compile --force` to replace it and keep a backup.',
  },
  'output-clash': {
    severity: 'error',
    meaning: 'Two objects compile to the same path, or to paths that differ only in letter case.',
    hint: 'Rename one of them.',
  },
  'unmanaged-file': {
    severity: 'warning',
    meaning: 'A host reads a file that is not in the workspace, so other hosts do not get it.',
    hint: 'Run `huoban import` to adopt it.',
  },
  'symlink-as-file': {
    severity: 'warning',
    meaning: 'git checked a symlink out as a small text file, so the host reads a path and not the text behind it.',
    hint: 'Set `core.symlinks` in git and check the file out again, or use copies: `symlinks: false` and no `symlink` in the `layout` of the config.',
  },
  'conflict-markers': {
    severity: 'warning',
    meaning: "A layer's content has git's conflict markers, which would reach the model.",
    hint: 'Finish the merge in this file.',
  },
  'not-adopted': {
    severity: 'warning',
    meaning: 'A host file or entry could not be adopted. It stays where it is, and huoban does not touch it.',
    hint: 'Mend the cause, then run `huoban import`.',
  },
  'adoption-note': {
    severity: 'warning',
    meaning: 'An adopted file does not do what its author probably meant. It is kept as its host treats it.',
    hint: 'Correct the layer, then run `huoban compile`.',
  },
  'already-initialised': {
    severity: 'warning',
    meaning: 'The project already has a workspace, so `init` changed nothing.',
    hint: 'Run `huoban import` to adopt new host files, or edit `hosts` in `.huoban/config.yaml`.',
  },
  'import-conflict': {
    severity: 'error',
    meaning:
      'A hand edit cannot be carried back: the line is computed, vendored or locked, or two sides changed it differently. Nothing was changed.',
    hint: 'Make the change in the source, then run `huoban compile --force`.',
  },
  'import-needs-review': {
    severity: 'info',
    meaning: 'An import inferred something that a person should check.',
    hint: 'Read the result, and correct what was guessed wrongly.',
  },
  'rival-versions': {
    severity: 'warning',
    meaning: 'Hosts have different versions of one text, and `share` never picks between them.',
    hint: 'Merge them into one and delete the others, or name the one that the remaining hosts should get.',
  },
  'lock-invalid': {
    severity: 'error',
    meaning: '`.huoban/lock.json` cannot be read, or a newer huoban wrote it.',
    hint: 'Restore it from git or upgrade huoban. If you delete it, `compile` owns only the files that are up to date.',
  },
  'loss-unsupported': {
    severity: 'warning',
    loss: true,
    meaning: 'A host cannot express something that an object says.',
    hint: 'Limit the object with `hosts`, or accept the loss.',
  },
  'loss-duplicate': {
    severity: 'warning',
    loss: true,
    meaning: 'A host reads the same text from more than one file.',
    hint: '`huoban explain --host HOST` shows the files. Removing `files` from the layer lets huoban choose them.',
  },
  'loss-extra-reader': {
    severity: 'warning',
    loss: true,
    meaning: 'A host reads a file that holds text limited to other hosts.',
    hint: 'Run `huoban share`, or add the host to the `hosts` of the layer.',
  },
  'loss-truncated': {
    severity: 'warning',
    loss: true,
    meaning: 'A host cuts its context at a fixed size, and some text falls past it.',
    hint: 'Shorten the text, or give some layers `paths` or `load: onDemand`.',
  },
  'mangled-mention': {
    severity: 'warning',
    meaning: 'A host takes an `@word` for an import, finds no such file, and replaces the word with an error.',
    hint: 'Put the word in backticks.',
  },
  'budget-exceeded': {
    severity: 'error',
    meaning: "A host's context at the start of a session is larger than its entry in the config's `budgets`.",
    hint: 'Shorten the text, give some layers `paths` or `load: onDemand`, or raise the budget.',
  },
} satisfies CodeTable;
