apiVersion: huoban.dev/v1alpha1
kind: Trust
metadata:
  name: forge-review
spec:
  subjectRef: { kind: Adapter, name: forge }
  source: { type: git, url: 'https://example.com/forge-mcp.git' }
  level: unknown
  sandbox: { required: true }
