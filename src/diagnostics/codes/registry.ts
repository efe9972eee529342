import type { CodeTable } from '../code-entry.js';

export const registryCodes = {
  'source-unavailable': {
    severity: 'error',
    meaning: "A Registry's source could not be read: the folder, repository, ref or subfolder is not there.",
    hint: 'Check the source, and your access to it. What was synced before is unchanged.',
  },
  'source-unsupported': {
    severity: 'warning',
    meaning: 'An `http` or `mcp` source is valid in the standard, but huoban cannot sync it, so it provides nothing.',
    hint: 'Publish the objects in a git repository or a folder, and use a `git` or `local` source.',
  },
  'source-empty': {
    severity: 'warning',
    meaning: 'A source was synced, and has no object, skill, subagent or command in the places that huoban looks.',
    hint: 'Keep Markdown rules in profiles/. To read a hidden folder such as .claude, give it as the `path`.',
  },
  'source-credential': {
    severity: 'warning',
    secret: true,
    meaning: "A source's URL holds a credential. huoban neither stores nor prints it, but the Registry's file does.",
    hint: "Remove it from the URL, and let git's credential helper or an SSH key supply it.",
  },
  'source-moved': {
    severity: 'warning',
    meaning: 'A source no longer holds what is pinned. The pinned version stays in use.',
    hint: 'Run `huoban registry sync --update` to move the pin and see what changed.',
  },
  'source-not-synced': {
    severity: 'warning',
    meaning: 'A source has no pin, because it is new or was edited, so its objects are not in the workspace.',
    hint: 'Run `huoban registry sync`.',
  },
  'vendor-changed': {
    severity: 'error',
    meaning: 'A file in `.huoban/vendor` was edited, added or removed, so it is not what was pinned.',
    hint: 'Run `huoban registry sync` to restore it; edits are backed up. To change a synced Profile, extend it.',
  },
  'vendor-ignored': {
    severity: 'warning',
    meaning: 'Git ignores synced files, so every other checkout fails until it has run `huoban registry sync` itself.',
    hint: 'To commit them, add `!/.huoban/vendor/` and `!/.huoban/vendor/**` to the end of .gitignore.',
  },
  'pins-invalid': {
    severity: 'error',
    meaning: '`.huoban/pins.json` is damaged, has conflict markers, or comes from a newer huoban.',
    hint: 'Restore the file from git, or delete it and run `huoban registry sync`.',
  },
  'not-trusted': {
    severity: 'warning',
    meaning: 'Something synced can act or grant, and no Trust record of the workspace pins its present content.',
    hint: 'Review it, then run `huoban trust Kind/name --reviewer NAME`.',
  },
} satisfies CodeTable;
