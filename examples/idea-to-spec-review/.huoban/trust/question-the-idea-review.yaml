apiVersion: huoban.dev/v1alpha1
kind: Trust
metadata:
  name: question-the-idea-review
spec:
  subjectRef:
    kind: Adapter
    name: question-the-idea
  source:
    type: local
    path: .huoban/skills/question-the-idea/SKILL.md
  subjectHash: sha256:0696a3cb7c0c910df24e9d1139e5e713afa0c2e8c930865d5b58b0e84f5bf415
  level: reviewed
  review:
    reviewer: maintainer
