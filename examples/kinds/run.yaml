apiVersion: huoban.dev/v1alpha1
kind: Run
metadata:
  name: release-2-0
spec:
  flowRef: { name: release, generation: 1 }
  mode: dryRun
  bindings:
    publisher: { adapterRef: forge }
