# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: propose-apply
spec:
  description: Work in turns in which the agent only reads and proposes, and a person selects the edits to apply.
  policyRefs: [propose-apply]
  parameters:
    - name: goal
      description: What the whole task is for; usually the person's first request.
    - name: focus
      description: The file or folder to concentrate on.
      optional: true

  stages:
    - id: turn
      uses: pa-propose
      readOnly: true
      inputs:
        - { name: last-reply, from: stages.turn.outputs.reply, optional: true }
      outputs:
        - name: reply
          artifactType: markdown
          records: { findings: finding }
          template: |
            ## Request
            <!-- What the person asked for in this turn, in their words. -->

            ## Reply
            <!-- Your answer, in short. -->

            ## Findings (optional)
            <!-- New ones only. ID is the next free one of F1, F2 and so on. Kind is defect or simplification. -->
            | ID | Title | Path | Line | Kind | Evidence | Impact |
            |---|---|---|---|---|---|---|
        - name: proposal
          artifactType: edits
          optional: true
          # A hard budget goes here, such as { paths: [src, test], files: 5, added: 200, removed: 200 }.
          proposal: {}
      checks:
        - message: A turn that proposes has the output `proposal`.
          when: { of: outcome, is: propose }
          require: { of: outputs.proposal }
        - message: Any other turn proposes no edits.
          when: { not: { of: outcome, is: propose } }
          require: { not: { of: outputs.proposal } }
        - message: Each finding is a defect or a simplification.
          require: { of: outputs.reply.findings.kind, is: [defect, simplification] }
      outcomes:
        - name: propose
          description: The person asked for a change, with or without findings. They then select what is applied.
        - name: explain
          description: The person asked how something works.
          next: turn
        - name: inspect
          description: The person asked you to look for problems, and for no edits.
          next: turn
        - name: done
          description: The person said that the task is finished. A one-line reply is enough; name any finding that is not closed.
          end: Completed

    - id: verify
      uses: pa-verify
      readOnly: true
      inputs:
        - { name: proposal, from: stages.turn.outputs.proposal, optional: true }
      outcomes:
        - name: reported
          next: turn
