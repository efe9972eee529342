apiVersion: huoban.dev/v1alpha1
kind: Adapter
metadata:
  name: forge
spec:
  source:
    type: mcp
    command: forge-mcp
    env: { FORGE_TOKEN: '${FORGE_TOKEN}' }
  capabilities: [example.com/publishRelease]
  sideEffects: { declared: [publishRemote, networkAccess] }
  trustRef: forge-review
