apiVersion: huoban.dev/v1alpha1
kind: Registry
metadata:
  name: company
spec:
  sources:
    - { type: git, url: 'https://example.com/standards.git', ref: v1 }
  index: { includeKinds: [Profile, Policy] }
  trustPolicyRef: careful-release
