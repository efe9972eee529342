# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: pa-propose
spec:
  capabilities: [packs.huoban.dev/editProposal]
  sideEffects: { declared: [readFile] }
  instructions: |
    Edit no file of the project. You propose, the person selects, and huoban writes.

    A turn answers one request from the person; the first is the goal. If they have said that the task is finished, take the outcome `done`. Otherwise, if no request is waiting, ask what they want next, and stop.

    Read the files as they are now, since only some of an earlier proposal may have been applied. Keep to the goal, the focus and the pinned decisions. Make each fragment one small edit that can be judged alone, and say under `dependencies` where one needs another. List under `references` the files that the edits rely on and do not change, the focus file among them. A file cannot be deleted or renamed here; tell the person if one should be.

    After you submit a proposal, show the person your reply and `huoban run apply RUN --preview`, and ask which fragments they want. If they want a second opinion first, keep their selection with `--preview --select NUMBERS`, and have a different agent read that preview and run `huoban run record RUN advice "TEXT" --by NAME`.

    Only the person closes a finding. When they do, record it: `huoban checkpoint answer RUN --record F1 --state resolved --evidence E1 --by NAME --note "THEIR WORDS"`. The evidence is one that was run for that finding, or `manual` if they checked by hand. The states `dismissed` and `deferred` need no evidence.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: pa-verify
spec:
  capabilities: [packs.huoban.dev/verification]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    Fragments have just been applied; Earlier proposals says which. Edit no file of the project.

    Ask the person in the chat which of the proposal's `checks` to run, unless they have said so. Run those with `huoban run exec RUN -- COMMAND`. Before the `--`, add `--finding ID` for each finding that the command verifies.

    Tell the person what was applied, what was left, how each check went and which findings wait for them to close. Do not repair or undo anything by yourself: that is a new turn.

    When they close a finding: `huoban checkpoint answer RUN --record F1 --state resolved --evidence E1 --by NAME --note "THEIR WORDS"`.
