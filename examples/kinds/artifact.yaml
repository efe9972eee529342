apiVersion: huoban.dev/v1alpha1
kind: Artifact
metadata:
  name: release-2-0-notes
spec:
  type: markdown
  runRef: release-2-0
  stage: draft
  summary: The notes for version 2.0
  contentRef: { type: file, path: notes/2.0.md }
