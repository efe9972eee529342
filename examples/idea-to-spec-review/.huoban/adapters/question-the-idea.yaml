apiVersion: huoban.dev/v1alpha1
kind: Adapter
metadata:
  name: question-the-idea
spec:
  source: { type: skillMd, path: skills/question-the-idea/SKILL.md }
  capabilities: [huoban.dev/designReview]
  sideEffects: { declared: [readFile] }
  trustRef: question-the-idea-review
