# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: idea-to-spec-review
spec:
  description: Turn a rough idea into a reviewed specification.
  policyRefs: [idea-to-spec-review]
  parameters:
    - name: prompt
      description: The idea, in the person's own words.
  stages:
    - id: question
      requires: { capability: huoban.dev/designReview, role: critic }
      uses: isr-question
      inputs:
        - { name: idea, from: user.prompt }
      outputs:
        - { name: decisions, artifactType: decision-notes }
    - id: specify
      requires: { capability: huoban.dev/specification, role: author }
      uses: isr-specify
      inputs:
        - { name: decisions, from: stages.question.outputs.decisions }
      outputs:
        - { name: spec, artifactType: markdown }
    - id: review
      uses: isr-review
      inputs:
        - { name: spec, from: stages.specify.outputs.spec }
      outputs:
        - { name: review, artifactType: markdown }
  checkpoints:
    - after: question
      reason: Agree on the direction before anything is specified.
