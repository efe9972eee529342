apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: idea-to-spec-review
spec:
  description: Turn a rough idea into a reviewed specification.
  stages:
    - id: question
      requires: { capability: huoban.dev/designReview, role: critic }
      inputs:
        - { name: idea, from: user.prompt }
      outputs:
        - { name: decisions, artifactType: decision-notes }
    - id: specify
      requires: { capability: huoban.dev/specification, role: author }
      inputs:
        - { name: decisions, from: stages.question.outputs.decisions }
      outputs:
        - { name: spec, artifactType: markdown }
    - id: review
      uses: review-spec
      inputs:
        - { name: spec, from: stages.specify.outputs.spec }
      outputs:
        - { name: review, artifactType: markdown }
  checkpoints:
    - after: question
      reason: Agree on the direction before anything is specified.
  lifecycle:
    handlers:
      - { event: runCompleted, role: reporter, delivery: atMostOnce, timeoutSeconds: 60 }
