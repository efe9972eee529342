# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: isr-question
spec:
  capabilities: [huoban.dev/designReview]
  sideEffects: { declared: [readFile] }
  instructions: |
    Challenge the idea before it is specified. Change no code.

    Find out who needs it, what they do today, and what the smallest useful version is. Look up whatever the code can answer, and ask the person the rest, one question at a time.

    Write down the decisions that were made, with their reasons, and the questions that are still open.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: isr-specify
spec:
  capabilities: [huoban.dev/specification]
  sideEffects: { declared: [readFile] }
  instructions: |
    Write the specification: the goal, what is out of scope, the behaviour and numbered acceptance criteria. Keep to the decisions, and change no code.
---
apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: isr-review
spec:
  capabilities: [packs.huoban.dev/specReview]
  sideEffects: { declared: [readFile] }
  instructions: |
    Read the specification as someone who must build from it. List each acceptance criterion that a test could not decide, each behaviour that has no criterion, and each contradiction. End by saying whether it is ready.

    After you submit, tell the person the verdict and where the specification is.
