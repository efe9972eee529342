# effective-profile.yaml is evidence: huoban compile --evidence replaces it.
apiVersion: huoban.dev/v1alpha1
kind: Profile
metadata:
  name: effective
spec:
  layers:
    - name: domain
      title: Tidemark
      content: |
        Tidemark is a library that predicts tides from harmonic constants. Sailors use it offline.
    - name: architecture
      title: Architecture
      content: |
        The prediction core is pure: no clock, file or network. Heights are metres and times are UTC.
    - name: commands
      title: Commands
      data:
        testCommand: npm test
      content: |
        Run `npm test` before you call a change done.
status:
  conditions:
    - type: ProfileResolved
      status: "True"
      reason: LayersMerged
