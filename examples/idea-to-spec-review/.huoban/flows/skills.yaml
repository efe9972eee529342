apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: write-spec
spec:
  capabilities: [huoban.dev/specification]
  sideEffects: { declared: [readFile, writeFile, executeCommand] }
  inputs:
    - { name: decisions, type: decision-notes }
  outputs:
    - { name: spec, artifactType: markdown }
  instructions: |
    Write the goal, what is out of scope, the behaviour and numbered acceptance criteria.
    Keep to the decisions. Use `git log` to see how similar changes were made.
  requirements:
    - { type: executable, name: git, reason: The author reads the history. }
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: review-spec
spec:
  capabilities: [example.com/specReview]
  sideEffects: { declared: [readFile] }
  instructions: |
    List each acceptance criterion that a test could not decide, and each behaviour that has none.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: summarise-run
spec:
  capabilities: [example.com/runSummary]
  sideEffects: { declared: [readFile] }
  instructions: Tell the user in three lines what was decided, and where the specification is.
