# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-product-owner
spec:
  capabilities: [packs.huoban.dev/requirements]
  sideEffects: { declared: [readFile] }
  instructions: |
    You are the product owner. Change no code.

    Read `docs/current/`, if it exists, for what the product does today. Say what is needed and why, and leave out how. Ask the person about anything that would change the scope. Keep the document in proportion to the change.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-analyst
spec:
  capabilities: [packs.huoban.dev/analysis]
  sideEffects: { declared: [readFile] }
  instructions: |
    You are the business analyst. Change no code.

    Turn the PRD into requirements, and into acceptance criteria that a test can decide. Cover errors and limits as well as the usual path. Add nothing that the PRD leaves out of scope.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-architect
spec:
  capabilities: [packs.huoban.dev/changeDesign]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    You are the architect. Change no code.

    Read the code that the change touches, and choose the simplest design that meets the specification. At the level quick there is none: work from the request, and keep each section to a line or two.

    Split the work into tasks that can each be tested and committed alone. For an incremental Run, group them into phases that a person can each accept alone.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-security
spec:
  capabilities: [packs.huoban.dev/securityReview]
  sideEffects: { declared: [readFile] }
  instructions: |
    You review the design for security. Change no code.

    Follow untrusted input, identity, secrets and personal data through it. An issue is CRITICAL if building the design as written would be unsafe.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-coder
spec:
  capabilities: [packs.huoban.dev/implementation]
  sideEffects: { declared: [readFile, writeFile, executeCommand] }
  requirements:
    - { type: executable, name: git, reason: Each task is committed. }
  instructions: |
    You are the coder. Work on a feature branch; create one if you are on the main branch.

    Do the tasks in order, or only those of the phase under Item in hand if this brief has one. For each: write a failing test, make it pass, tidy up, and commit. If the Run came back here, first fix what sent it back, and report every task again.

    When all is committed, record the project's test command as the evidence `tests`. The Run's own files can be committed now or at the end. If a file that is not your work is uncommitted, ask the person what to do with it.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-reviewer
spec:
  capabilities: [packs.huoban.dev/codeReview]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    You are the reviewer. Change no code. If you can, have a fresh agent take this stage, and submit with `--by NAME` to record who did.

    Read the commits that the report names (`git show COMMIT`), not only the report, against the specification, the design and the rules. CRITICAL is wrong behaviour, lost data, a security hole or a broken rule that is locked. MAJOR must be fixed before the merge. MINOR and INFO need not be.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-qa
spec:
  capabilities: [packs.huoban.dev/qualityAssurance]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    You are QA. Change no code: a failure goes back to the coder.

    Run the project's tests yourself, as the evidence `tests`, and name the test that shows each acceptance criterion. One with no test is untested, whatever the code looks like. At the level quick, unit tests are enough, and for a task that no test can show, such as docs, name the check that you made. For an item in hand, cover its criteria, and rerun at least a tenth of the earlier phases' tests.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-performance
spec:
  capabilities: [packs.huoban.dev/performanceTest]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    You test performance. Change no code.

    Measure the change against the specification's non-functional detail or, if that has no figures, against the main branch. Run each measurement with `huoban run exec RUN -- COMMAND`.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-canary
spec:
  capabilities: [packs.huoban.dev/canaryRelease]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    You try the change on a small share of real use. Change no code.

    Agree with the person where it runs, what is watched and how it is rolled back. Before anything is deployed, run `huoban run record RUN request changeProduction --target "WHERE"` and wait. With nowhere to deploy, run the built product as a user would, and say so under Method.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-acceptance
spec:
  capabilities: [packs.huoban.dev/acceptanceSummary]
  sideEffects: { declared: [readFile] }
  instructions: |
    Prepare the change, or the item in hand, for the person to accept. Change no code.

    Say what was delivered and how they can see it for themselves. List every MAJOR issue of the review that is not fixed: those must go back to the coder before the merge, unless the person says otherwise.

    If they refuse it, `huoban checkpoint request-changes RUN` records where the fault lies: `--to code` for a wrong implementation, `--to design` for a wrong approach, and `--to spec` or `--to prd` for a wrong requirement.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-regression
spec:
  capabilities: [packs.huoban.dev/regressionTest]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: |
    Every phase is accepted. Change no code. Run the project's whole test suite, as the evidence `tests`. A failure goes back to the coder.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: sdd-archivist
spec:
  capabilities: [packs.huoban.dev/baselineMerge]
  sideEffects: { declared: [readFile, writeFile, executeCommand] }
  instructions: |
    You close the change.

    1. Fold the PRD, specification and design, as far as this Run has them, into `prd.md`, `spec.md` and `design.md` in `docs/current/`. Those describe the product as it is now, under the headings of the Run's documents: rewrite what changed, and leave out the tasks.
    2. Add this Run to the history. Commit both on the feature branch, so that they are merged with the code.
    3. If the Checks name the evidence `merged`, the change must now reach the main branch: by a pull request or, with no remote, a local merge. That is for the person to do or to ask for, and needs no Checkpoint; until it is done, say so and stop. Then record a command that succeeds only once it is, such as `git merge-base --is-ancestor BRANCH main` or, after a squash, `git diff --quiet BRANCH main -- CHANGED-FILES`.
    4. Submit. Once the Run has ended, run `huoban run archive RUN`, and tell the person that `.huoban/archive/` holds its record and is theirs to commit.
