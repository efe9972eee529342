apiVersion: huoban.dev/v1alpha1
kind: Skill
metadata:
  name: draft-notes
spec:
  capabilities: [example.com/releaseNotes]
  sideEffects: { declared: [readFile, executeCommand] }
  instructions: Summarise the commits since the last tag.
  outputs:
    - { name: notes, artifactType: markdown }
  profileHints: [style]
  requirements:
    - { type: executable, name: git, version: '>=2.30' }
