apiVersion: huoban.dev/v1alpha1
kind: Profile
metadata:
  name: release-context
spec:
  policyRefs: [careful-release]
  layers:
    - name: style
      content: Release notes are for users. Lead with what they must change.
    - name: commands
      data: { testCommand: npm test }
