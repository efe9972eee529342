# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: design-build-review
spec:
  description: Take one code change through a design that a person approves, its implementation and a review.
  policyRefs: [design-build-review]
  parameters:
    - name: request
      description: The change, in the person's own words.
    - name: mode
      description: With relay, work stops after each stage so that another agent can take the next.
      values: [solo, relay]
      default: solo
    - name: steps
      description: One step alone, if the person asks for only that.
      values: [all, design, build, review]
      default: all
    - name: approveDesign
      description: Set it to false only if the person wants no design approval in this whole Run.
      type: boolean
      default: true
  handoff: { of: user.mode, is: relay }

  stages:
    - id: design
      uses: dbr-design
      readOnly: true
      when: { of: user.steps, is: [all, design] }
      inputs:
        - { name: earlier-design, from: stages.design.outputs.design, optional: true }
        - { name: report, from: stages.build.outputs.report, optional: true }
      outputs:
        - name: design
          artifactType: markdown
          records: { open-questions: question }
          template: |
            ---
            risk: # low or high
            ---
            ## Goal
            <!-- What will be true afterwards, and for whom. -->

            ## User decisions
            <!-- What the person has already settled, in their words. -->

            ## Open questions
            <!-- Only what the person must settle and the code cannot tell you. Each one stops the Run. -->
            | Question | Recommendation |
            |---|---|

            ## Non-goals

            ## Current state
            <!-- How it works today. Give a file and line, or a command's output, for each claim. -->

            ## Design
            <!-- The approach, its trade-offs, and what you ruled out. -->

            ## File scope
            | Path | Change |
            |---|---|

            ## Tasks
            <!-- T1, T2 and so on. -->
            | ID | Task |
            |---|---|

            ## Acceptance criteria
            <!-- AC1, AC2 and so on. Check is the command or observation that decides it. -->
            | ID | Action | Result | Check |
            |---|---|---|---|

            ## Risks

            ## Definition of done
            <!-- What must hold beyond the criteria. -->

            ## May stay unverified (optional)
            <!-- Criteria that a reviewer cannot check here, and that need not hold up completion. -->
            | ID | Reason |
            |---|---|
      checks:
        - message: '`risk` is low or high.'
          require: { of: outputs.design.risk, is: [low, high] }
        - message: There is at least one task, and tasks are numbered T1, T2 and so on.
          require: { of: outputs.design.tasks.id, atLeast: 1, numbered: T }
        - message: There is at least one acceptance criterion, and they are numbered AC1, AC2 and so on.
          require: { of: outputs.design.acceptance-criteria.id, atLeast: 1, numbered: AC }
        - message: Every acceptance criterion says how it is checked.
          require: { of: outputs.design.acceptance-criteria, where: { check: '' }, atMost: 0 }

    - id: build
      uses: dbr-build
      when: { of: user.steps, is: [all, build] }
      inputs:
        - { name: design, from: stages.design.outputs.design, optional: true }
        - { name: review, from: stages.review.outputs.review, optional: true }
      outputs:
        - name: report
          artifactType: markdown
          template: |
            ## Tasks
            <!-- One row for each task of the design. Status is done, not done or failed. -->
            | ID | Status | Note |
            |---|---|---|

            ## Changed files

            ## Deviations
            <!-- Where the result differs from the design, and why. -->

            ## Commands
            <!-- What you ran, and what it showed. -->

            ## Unverified

            ## Risks
      checks:
        - message: Every task of the design has a row.
          require: { of: outputs.report.tasks.id, covers: outputs.design.tasks.id }
        - message: To finish as built, every task is done.
          when: { of: outcome, is: built }
          require: { of: outputs.report.tasks.status, atLeast: 1, is: done }
        - message: To finish as built, the evidence `tests` has passed since the last edit.
          when: { of: outcome, is: built }
          require: { of: evidence.tests, is: passed }
      outcomes:
        - name: built
          description: Every task is done, and the acceptance criteria are met.
        - name: stopped
          description: When a build alone ends as redesign, since it has no design to go back to.
          when:
            all:
              - { of: user.steps, is: build }
              - { of: outcome, is: redesign }
          end: Failed
        - name: redesign
          description: The design does not fit the project, or the scope must grow.
          next: design

    - id: review
      uses: dbr-review
      readOnly: true
      when: { of: user.steps, is: [all, review] }
      independentOf: [design, build]
      inputs:
        - { name: design, from: stages.design.outputs.design, optional: true }
        - { name: report, from: stages.build.outputs.report, optional: true }
      outputs:
        - name: review
          artifactType: markdown
          template: |
            ---
            verdict: # complete or rework
            ---
            ## Results
            <!-- One row for each acceptance criterion. Result is pass, fail or unverified; one that you skipped is a fail.
                 Evidence is what you ran or saw, or why it could not be verified. -->
            | ID | Result | Evidence |
            |---|---|---|

            ## Deviations
            <!-- Your ruling on each deviation, reported or not. -->

            ## Blockers
            <!-- B1, B2 and so on: what must change before this is complete. -->
            | ID | Blocker |
            |---|---|

            ## Suggestions
      checks:
        - message: '`verdict` is complete or rework.'
          require: { of: outputs.review.verdict, is: [complete, rework] }
        - message: Every acceptance criterion has a result.
          require: { of: outputs.review.results.id, atLeast: 1, covers: outputs.design.acceptance-criteria.id }
        - message: Each result is pass, fail or unverified.
          require: { of: outputs.review.results.result, is: [pass, fail, unverified] }
        - message: Each result has its evidence.
          require: { of: outputs.review.results, where: { evidence: '' }, atMost: 0 }
        - message: A complete review has no blocker and no failed criterion.
          when: { of: outputs.review.verdict, is: complete }
          require:
            all:
              - { of: outputs.review.blockers, atMost: 0 }
              - { of: outputs.review.results, where: { result: fail }, atMost: 0 }
        - message: A complete review leaves unverified only what the design allows.
          when: { of: outputs.review.verdict, is: complete }
          require:
            of: outputs.design.may-stay-unverified.id
            covers: { of: outputs.review.results.id, where: { result: unverified } }
        - message: For a complete review, you have run the evidence `tests` yourself and it passed.
          when: { of: outputs.review.verdict, is: complete }
          require: { of: evidence.tests, is: passed }
      outcomes:
        - name: reported
          description: A review alone only reports.
          when: { of: user.steps, is: review }
          end: Completed
        - name: rework
          description: When the verdict is rework.
          when: { of: outputs.review.verdict, is: rework }
          next: build
        - name: self-reviewed
          description: When the risk is high and you also designed or built it. Someone else must then review.
          when:
            all:
              - { of: outputs.design.risk, is: high }
              - { of: independence, is: self }
          next: review
          limit: 1
        - name: complete

  checkpoints:
    - after: design
      reason: Approve the design before any code changes.
      when: { of: user.approveDesign }
      waivable: true
