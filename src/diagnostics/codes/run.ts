import type { CodeTable } from '../code-entry.js';

export const runCodes = {
  'invalid-routing': {
    severity: 'error',
    meaning:
      "A Flow's parameter, condition, outcome or repetition names something that is not there, or contradicts itself.",
    hint: 'Correct the field. `huoban explain Flow/NAME` shows how a valid Flow routes.',
  },
  'invalid-input': {
    severity: 'error',
    meaning: "An input of a Run is missing, is not one of the Flow's, or has a value that the Flow does not take.",
    hint: 'Pass each input as --input NAME=VALUE.',
  },
  'run-exists': {
    severity: 'error',
    meaning: 'A Run of this name is kept or archived already.',
    hint: 'Choose another name, or leave out --name.',
  },
  'run-ignored': {
    severity: 'info',
    meaning: 'A `.gitignore` file covers the folder of Runs, so nobody else can pick one up.',
    hint: 'To share Runs, add `!/.huoban/runs/` to .gitignore.',
  },
  'run-not-found': {
    severity: 'error',
    meaning: 'No kept Run has this name or, with no name given, none is open.',
    hint: 'Start one with `huoban run start FLOW`, or switch to the branch that has it. `huoban run list` shows those that are kept.',
  },
  'run-ambiguous': {
    severity: 'error',
    meaning: 'Several Runs are open and the command named none, so none was touched.',
    hint: 'Name the Run.',
  },
  'run-ended': {
    severity: 'error',
    meaning: 'The Run is completed, failed or cancelled, and takes no more work.',
    hint: 'Start another Run.',
  },
  'run-open': {
    severity: 'error',
    meaning: 'Only a Run that has ended can be archived.',
    hint: 'Finish it, or end it with `huoban run cancel`.',
  },
  'run-moved': {
    severity: 'error',
    meaning: 'The command was meant for a step, item or Checkpoint that is not the one in hand.',
    hint: 'Run `huoban run next` to see where the Run is now.',
  },
  'run-altered': {
    severity: 'error',
    meaning: 'A file of a Run is missing, or is not as huoban wrote it.',
    hint: 'Restore the file from version control.',
  },
  'run-format': {
    severity: 'error',
    meaning: 'The Run was written in a newer format than this huoban reads.',
    hint: 'Upgrade huoban.',
  },
  'run-diverged': {
    severity: 'error',
    meaning: 'Two branches advanced the same Run, and were merged. Nothing moves until a person chooses one history.',
    hint: 'Run `huoban checkpoint answer RUN --keep ID`.',
  },
  'run-denied': {
    severity: 'error',
    meaning: "A Policy or a host's own rule denies what was asked of the Run, so it was not done.",
    hint: 'Do the work another way, or have the Policy changed.',
  },
  'checkpoint-pending': {
    severity: 'error',
    meaning: "The Run waits for a person's decision, and does no work until it has one.",
    hint: '`huoban run next` shows the choices.',
  },
  'no-checkpoint': {
    severity: 'error',
    meaning: 'There is nothing to decide.',
    hint: '`huoban run next` shows what the Run needs.',
  },
  'invalid-decision': {
    severity: 'error',
    meaning: 'The Checkpoint does not take this decision, or not in this form.',
    hint: '`huoban run next` shows the choices.',
  },
  'invalid-output': {
    severity: 'error',
    meaning: "An output is missing, is empty, or is not one of the stage's.",
    hint: 'Pass each output as --output NAME=FILE, with the work in the file.',
  },
  'invalid-outcome': {
    severity: 'error',
    meaning: "The outcome is not one of the stage's, its condition does not hold, or one must be named.",
    hint: '`huoban run next` lists the outcomes.',
  },
  'outcome-derived': {
    severity: 'warning',
    meaning: 'The Flow derives an outcome from the outputs, and it is not the one that was claimed.',
    hint: 'The derived outcome stands.',
  },
  'template-unmet': {
    severity: 'error',
    meaning: 'An output lacks a front matter key, section or table of its template.',
    hint: 'Follow the template that `huoban run next` shows, and submit again.',
  },
  'check-failed': {
    severity: 'error',
    meaning: "A submission does not satisfy one of the stage's checks, so the Run stays at the stage.",
    hint: 'Mend it and submit again. If that cannot be done, ask the person.',
  },
  'attempt-counted': {
    severity: 'info',
    meaning: 'The stage allows only so many refused submissions in a row before a person must decide.',
    hint: '`huoban run next` shows what the stage needs.',
  },
  'invalid-record': {
    severity: 'error',
    meaning: 'An entry does not fit the Run as it stands.',
    hint: "`huoban run status` shows the Run's records.",
  },
  'record-repeated': {
    severity: 'warning',
    meaning:
      'The question or finding is one that the Run has already, so no second one is kept. A closed finding stays closed.',
    hint: 'Use the record that is there.',
  },
  'file-changed': {
    severity: 'error',
    meaning: 'A file is not what it was when its fingerprint was taken.',
    hint: "Read it again, take a new fingerprint, and build on what is there now. Never revert someone else's change.",
  },
  'source-changed': {
    severity: 'warning',
    meaning: 'A submitted file was edited afterwards. The Run, and any approval, still hold the copy that was kept.',
    hint: 'If the change is to count, have the stage redone with `huoban checkpoint request-changes --to STAGE`.',
  },
  'project-edited': {
    severity: 'warning',
    meaning: "The project's files changed during a read-only stage. The Run records it, but cannot tell who did it.",
    hint: 'Tell the person. If the edits are not theirs, they decide whether to keep them.',
  },
  'command-failed': {
    severity: 'error',
    meaning: 'The command of `run exec` exited with an error. That is recorded as evidence too.',
    hint: 'Mend the cause and run it again.',
  },
  'evidence-stale': {
    severity: 'warning',
    meaning: 'The project changed while a command ran, so its evidence is stale already.',
    hint: 'Run it again. If it writes reports or caches, list them in .gitignore.',
  },
  'evidence-unfit': {
    severity: 'error',
    meaning: 'A finding is resolved on a manual review, or on evidence that was run for it, passed and is fresh.',
    hint: 'Run `huoban run exec --finding ID -- COMMAND` and cite it with --evidence, or pass --evidence manual.',
  },
  'proposal-invalid': {
    severity: 'error',
    meaning: 'A fragment cannot be placed: it must create a file of the project, or edit text that occurs once in one.',
    hint: 'Copy `before` exactly from the file, with enough lines to make it unique.',
  },
  'proposal-stale': {
    severity: 'error',
    meaning: 'A file that a proposal edits or relies on has changed since, so nothing is written.',
    hint: 'Ask for a new proposal with `huoban checkpoint request-changes`.',
  },
  'over-budget': {
    severity: 'error',
    meaning: "The whole proposal goes past the Flow's budget of paths, files or lines, so none of it can be applied.",
    hint: 'Ask for a smaller proposal.',
  },
  'unknown-pack': {
    severity: 'error',
    meaning: 'No bundled workflow has this name.',
    hint: '`huoban add` lists them.',
  },
  'pack-conflict': {
    severity: 'error',
    meaning: "A pack's file is in the way, or was changed both here and in the newer version. Nothing was written.",
    hint: 'Make the lines that clash match the newer version, update, and then make your change again.',
  },
} satisfies CodeTable;
