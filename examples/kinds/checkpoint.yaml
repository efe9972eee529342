apiVersion: huoban.dev/v1alpha1
kind: Checkpoint
metadata:
  name: release-2-0-publish
spec:
  runRef: release-2-0
  stage: publish
  reason: A release cannot be taken back.
  requiredActions: [approve, requestChanges, reject]
  artifactRefs: [release-2-0-notes]
