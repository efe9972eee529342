# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: sdd
spec:
  description: Spec-driven development, from requirements through design, code, review and QA to acceptance and the archive.
  profileRefs: [sdd-rules, sdd-project-rules]
  policyRefs: [sdd]
  limit: 6
  parameters:
    - name: request
      description: The change, in the person's own words.
    - name: kind
      description: What sort of change it is.
      values: [feature, fix, docs, chore, style]
      default: feature
    - name: files
      description: How many files you expect it to touch.
      type: number
      optional: true
    - name: level
      description: Give it only if the person names one.
      values: [quick, standard, enhanced]
      cases:
        - value: enhanced
          when:
            of: user.request
            mentions: [security, payment*, auth, authenticat*, authoriz*, authoris*, oauth*, privacy, performance, migrat*, 安全, 支付, 认证, 鉴权, 隐私, 性能, 迁移]
        - value: quick
          when:
            any:
              - { of: user.files, atMost: 2 }
              - { of: user.kind, is: [docs, chore, style] }
      default: standard
    - name: incremental
      description: Code, review, test and accept one phase at a time, if the person asks for that.
      type: boolean
      default: false

  stages:
    - id: prd
      name: Product owner
      uses: sdd-product-owner
      readOnly: true
      when: { of: user.level, is: [standard, enhanced] }
      attempts: 3
      inputs:
        - { name: earlier-prd, from: stages.prd.outputs.prd, optional: true }
      outputs:
        - name: prd
          artifactType: markdown
          template: |
            ## Goals
            <!-- The problem, who has it, and how success is measured. -->

            ## Scenarios

            ## Scope
            <!-- What is in, and what is out. -->

            ## Non-functional needs

            ## Acceptance
            <!-- What the person will look at to accept the change. -->

            ## Risks

    - id: spec
      name: Business analyst
      uses: sdd-analyst
      readOnly: true
      when: { of: user.level, is: [standard, enhanced] }
      attempts: 3
      inputs:
        - { name: prd, from: stages.prd.outputs.prd, optional: true }
        - { name: earlier-spec, from: stages.spec.outputs.spec, optional: true }
      outputs:
        - name: spec
          artifactType: markdown
          template: |
            ## Overview

            ## Requirements

            ## Acceptance criteria
            <!-- AC1, AC2 and so on. -->
            | ID | Given | When | Then |
            |---|---|---|---|

            ## Non-functional detail

            ## Data model (optional)

            ## API (optional)
      checks:
        - message: There is at least one acceptance criterion, and they are numbered AC1, AC2 and so on.
          require: { of: outputs.spec.acceptance-criteria.id, atLeast: 1, numbered: AC }
        - message: Each criterion has its Given, When and Then.
          require:
            all:
              - { of: outputs.spec.acceptance-criteria, where: { given: '' }, atMost: 0 }
              - { of: outputs.spec.acceptance-criteria, where: { when: '' }, atMost: 0 }
              - { of: outputs.spec.acceptance-criteria, where: { then: '' }, atMost: 0 }

    - id: design
      name: Architect
      uses: sdd-architect
      readOnly: true
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: earlier-design, from: stages.design.outputs.design, optional: true }
        - { name: earlier-tasks, from: stages.design.outputs.tasks, optional: true }
        - { name: security, from: stages.security.outputs.security, optional: true }
      outputs:
        - name: design
          artifactType: markdown
          template: |
            ## Deliverables

            ## Options (optional)
            <!-- Needed if a check below asks for it. Chosen is yes or no. -->
            | Option | For | Against | Chosen |
            |---|---|---|---|

            ## Architecture
            <!-- The parts, and how data flows between them. -->

            ## Interfaces

            ## Conventions
        - name: tasks
          artifactType: markdown
          template: |
            ## Tasks
            <!-- T1, T2 and so on, in the order of work. Depends on lists earlier ids, or is empty. -->
            | ID | Task | Output | Depends on |
            |---|---|---|---|

            ## Phases (optional)
            <!-- Only for an incremental Run: P1, P2 and so on, each with its task and criterion ids. -->
            | ID | Tasks | Criteria | Depends on |
            |---|---|---|---|
      checks:
        - message: The design weighs at least two options (R2).
          when:
            all:
              - { of: user.level, is: [standard, enhanced] }
              - { of: profile.R2 }
          require: { of: outputs.design.options, atLeast: 2 }
        - message: There is at least one task, and tasks are numbered T1, T2 and so on.
          require: { of: outputs.tasks.tasks.id, atLeast: 1, numbered: T }
        - message: The phases hold every task and every acceptance criterion, and no others.
          when: { of: user.incremental }
          require:
            all:
              - { of: outputs.tasks.phases.tasks, covers: outputs.tasks.tasks.id }
              - { of: outputs.tasks.tasks.id, covers: outputs.tasks.phases.tasks }
              - { of: outputs.tasks.phases.criteria, covers: outputs.spec.acceptance-criteria.id }
              - { of: outputs.spec.acceptance-criteria.id, covers: outputs.tasks.phases.criteria }

    - id: security
      name: Security review
      uses: sdd-security
      readOnly: true
      when: { of: user.level, is: enhanced }
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: design, from: stages.design.outputs.design }
      outputs:
        - name: security
          artifactType: markdown
          template: |
            ## Threats
            <!-- Who could attack what, and what in the design stops them. -->

            ## Issues
            <!-- S1, S2 and so on. Severity is CRITICAL, MAJOR, MINOR or INFO. -->
            | ID | Severity | Issue |
            |---|---|---|
      checks:
        - message: Each severity is CRITICAL, MAJOR, MINOR or INFO.
          require: { of: outputs.security.issues.severity, is: [CRITICAL, MAJOR, MINOR, INFO] }
      outcomes:
        - name: failed
          description: When any issue is CRITICAL.
          when: { of: outputs.security.issues, where: { severity: CRITICAL } }
          next: design
          limit: 2
        - name: passed

    - id: code
      name: Coder
      uses: sdd-coder
      forEach: { of: outputs.tasks.phases, through: accept, when: { of: user.incremental } }
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: design, from: stages.design.outputs.design }
        - { name: tasks, from: stages.design.outputs.tasks }
        - { name: security, from: stages.security.outputs.security, optional: true }
        - { name: review, from: stages.review.outputs.review, optional: true }
        - { name: qa, from: stages.qa.outputs.qa, optional: true }
        - { name: performance, from: stages.performance.outputs.performance, optional: true }
        - { name: canary, from: stages.canary.outputs.canary, optional: true }
        - { name: regression, from: stages.regression.outputs.regression, optional: true }
      outputs:
        - name: completion
          artifactType: markdown
          template: |
            ## Tasks
            <!-- Status is done once the task is committed. -->
            | ID | Status | Files | Tests | Commit |
            |---|---|---|---|---|

            ## Uncovered criteria
            <!-- Acceptance criteria that no test covers yet, and why. -->
      checks:
        - message: Every task has a row.
          when: { not: { of: item } }
          require: { of: outputs.completion.tasks.id, covers: outputs.tasks.tasks.id }
        - message: Every task of this phase has a row.
          when: { of: item }
          require: { of: outputs.completion.tasks.id, covers: item.tasks }
        - message: Each task is done, and names its commit.
          require:
            all:
              - { of: outputs.completion.tasks.status, is: done }
              - { of: outputs.completion.tasks, where: { commit: '' }, atMost: 0 }
        - message: The work is on a git branch other than main, master or trunk.
          require: { of: git.branch, not: { of: git.branch, is: [main, master, trunk] } }
        - message: Every file outside `.huoban/` is committed, or ignored by git.
          when: { of: git }
          require: { of: git.uncommitted, atMost: 0 }
        - message: The evidence `tests` has passed since the last edit.
          require: { of: evidence.tests, is: passed }

    - id: review
      name: Reviewer
      uses: sdd-reviewer
      readOnly: true
      when: { of: user.level, is: [standard, enhanced] }
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: design, from: stages.design.outputs.design }
        - { name: completion, from: stages.code.outputs.completion }
      outputs:
        - name: review
          artifactType: markdown
          template: |
            ---
            verdict: # passed, conditional or failed
            ---
            ## Specification
            <!-- Does the code do what each criterion says? -->

            ## Quality

            ## Architecture

            ## Issues
            <!-- I1, I2 and so on. Severity is CRITICAL, MAJOR, MINOR or INFO. -->
            | ID | Severity | Place | Issue |
            |---|---|---|---|
      checks:
        - message: '`verdict` is passed, conditional or failed.'
          require: { of: outputs.review.verdict, is: [passed, conditional, failed] }
        - message: Each severity is CRITICAL, MAJOR, MINOR or INFO.
          require: { of: outputs.review.issues.severity, is: [CRITICAL, MAJOR, MINOR, INFO] }
      outcomes:
        - name: failed
          description: When the verdict is failed, or any issue is CRITICAL.
          when:
            any:
              - { of: outputs.review.verdict, is: failed }
              - { of: outputs.review.issues, where: { severity: CRITICAL } }
          next: code
          limit: 2
        - name: conditional
          description: When the verdict is conditional, or any issue is MAJOR. The person sees those at acceptance, and can send them back to the coder.
          when:
            any:
              - { of: outputs.review.verdict, is: conditional }
              - { of: outputs.review.issues, where: { severity: MAJOR } }
        - name: passed

    - id: qa
      name: QA
      uses: sdd-qa
      readOnly: true
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: tasks, from: stages.design.outputs.tasks }
        - { name: completion, from: stages.code.outputs.completion }
      outputs:
        - name: qa
          artifactType: markdown
          template: |
            ---
            verdict: # passed or failed
            ---
            ## Tests
            <!-- How many ran, passed and failed. -->

            ## Criteria
            <!-- One row for each acceptance criterion; at the level quick, for each task. Result is pass, fail or untested. -->
            | ID | Test | Result |
            |---|---|---|

            ## Environment
            <!-- How this one differs from the target. -->
      checks:
        - message: '`verdict` is passed or failed.'
          require: { of: outputs.qa.verdict, is: [passed, failed] }
        - message: Each result is pass, fail or untested.
          require: { of: outputs.qa.criteria.result, atLeast: 1, is: [pass, fail, untested] }
        - message: Every acceptance criterion has a row.
          when:
            all:
              - { of: user.level, is: [standard, enhanced] }
              - { not: { of: item } }
          require: { of: outputs.qa.criteria.id, covers: outputs.spec.acceptance-criteria.id }
        - message: Every task has a row.
          when:
            all:
              - { of: user.level, is: quick }
              - { not: { of: item } }
          require: { of: outputs.qa.criteria.id, covers: outputs.tasks.tasks.id }
        - message: Every criterion of this phase has a row.
          when: { of: item }
          require: { of: outputs.qa.criteria.id, covers: item.criteria }
        - message: To pass, you have run the evidence `tests` yourself and it passed.
          when: { of: outcome, is: passed }
          require: { of: evidence.tests, is: passed }
      outcomes:
        - name: failed
          description: When the verdict is failed, the tests fail, or any criterion fails or has no test.
          when:
            any:
              - { of: outputs.qa.verdict, is: failed }
              - { of: evidence.tests, is: failed }
              - { of: outputs.qa.criteria, where: { result: [fail, untested] } }
              - { of: outputs.qa.criteria, where: { test: '' } }
          next: code
          limit: 4
        - name: passed

    - id: performance
      name: Performance test
      uses: sdd-performance
      when: { of: user.level, is: enhanced }
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
      outputs:
        - name: performance
          artifactType: markdown
          template: |
            ## Method

            ## Measurements
            <!-- Result is pass or fail. -->
            | Measure | Target | Observed | Result |
            |---|---|---|---|
      checks:
        - message: There is at least one measurement, and each is a pass or a fail.
          require: { of: outputs.performance.measurements.result, atLeast: 1, is: [pass, fail] }
      outcomes:
        - name: failed
          description: When any measurement fails.
          when: { of: outputs.performance.measurements, where: { result: fail } }
          next: code
          limit: 2
        - name: passed

    - id: canary
      name: Canary
      uses: sdd-canary
      when: { of: user.level, is: enhanced }
      attempts: 3
      inputs:
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
      outputs:
        - name: canary
          artifactType: markdown
          template: |
            ## Method

            ## Measurements
            <!-- Result is pass or fail. -->
            | Measure | Target | Observed | Result |
            |---|---|---|---|
      checks:
        - message: There is at least one measurement, and each is a pass or a fail.
          require: { of: outputs.canary.measurements.result, atLeast: 1, is: [pass, fail] }
      outcomes:
        - name: failed
          description: When any measurement fails.
          when: { of: outputs.canary.measurements, where: { result: fail } }
          next: code
          limit: 2
        - name: passed

    - id: accept
      name: User acceptance
      uses: sdd-acceptance
      readOnly: true
      when: { of: user.level, is: [standard, enhanced] }
      inputs:
        - { name: prd, from: stages.prd.outputs.prd, optional: true }
        - { name: review, from: stages.review.outputs.review, optional: true }
        - { name: qa, from: stages.qa.outputs.qa, optional: true }
        - { name: performance, from: stages.performance.outputs.performance, optional: true }
        - { name: canary, from: stages.canary.outputs.canary, optional: true }
      outputs:
        - name: acceptance
          artifactType: markdown
          template: |
            ## Delivered

            ## How to try it

            ## Known issues
            <!-- Each MAJOR issue of the last review, by its id there, and anything else that the person should know. -->
            | ID | Issue |
            |---|---|
      checks:
        - message: Every MAJOR issue of the review is listed.
          require:
            of: outputs.acceptance.known-issues.id
            covers: { of: outputs.review.issues.id, where: { severity: MAJOR } }

    - id: regression
      name: Full regression
      uses: sdd-regression
      readOnly: true
      when: { of: user.incremental }
      attempts: 3
      outputs:
        - name: regression
          artifactType: markdown
          template: |
            ## Tests
            <!-- How many ran, passed and failed, and each failure. -->
      checks:
        - message: You have run the evidence `tests` yourself since the last edit.
          require: { of: evidence.tests, is: [passed, failed] }
      outcomes:
        - name: failed
          description: When the tests fail.
          when: { of: evidence.tests, is: failed }
          next: code
          limit: 2
        - name: passed

    - id: archive
      name: Archive
      uses: sdd-archivist
      attempts: 2
      inputs:
        - { name: prd, from: stages.prd.outputs.prd, optional: true }
        - { name: spec, from: stages.spec.outputs.spec, optional: true }
        - { name: design, from: stages.design.outputs.design }
        - { name: review, from: stages.review.outputs.review, optional: true }
      outputs:
        - name: history
          artifactType: markdown
          path: docs/current/history.md
          template: |
            ## History
            <!-- Keep the rows that are there, and add one. ID is the Run's name. -->
            | ID | Date | Change |
            |---|---|---|
      checks:
        - message: The history has a row for this Run.
          require: { of: outputs.history.history.id, covers: run }
        - message: The documents in `docs/current/`, and every other file outside `.huoban/`, are committed.
          when: { of: git }
          require: { of: git.uncommitted, atMost: 0 }
        - message: For the outcome merged, the evidence `merged` has passed (R10). Later edits do not matter to it.
          when:
            all:
              - { of: user.level, is: [standard, enhanced] }
              - { of: profile.R10 }
              - { of: outcome, is: merged }
          require: { of: evidence.merged, is: [passed, stale] }
      outcomes:
        - name: merged
          description: The change is on the main branch, or this Run does not need it to be.
        - name: hotfix
          description: The person wants it archived though it is not merged. They must then waive R10.

  checkpoints:
    - { after: prd, reason: Approve the product requirements. }
    - { after: spec, reason: Approve the specification., returnTo: [spec, prd] }
    - { after: design, reason: Approve the design and its tasks., returnTo: [design, spec, prd] }
    - after: accept
      reason: Accept the change, or send it back to the stage at fault.
      returnTo: [code, design, spec, prd]
      limit: 2
    - after: archive
      reason: Waive R10, and archive this hotfix with no merged pull request.
      when: { of: outcome, is: hotfix }
