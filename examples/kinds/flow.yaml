apiVersion: huoban.dev/v1alpha1
kind: Flow
metadata:
  name: release
spec:
  profileRefs: [release-context]
  stages:
    - id: draft
      requires: { capability: example.com/releaseNotes }
      outputs:
        - { name: notes, artifactType: markdown }
    - id: publish
      requires: { capability: example.com/publishRelease, role: publisher }
      inputs:
        - { name: notes, from: stages.draft.outputs.notes }
