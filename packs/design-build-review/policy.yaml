# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: design-build-review
spec:
  rules:
    - effect: requireApproval
      when:
        sideEffects: [deleteFile, migrateData, publishRemote, changeProduction, spendMoney, modifyGitHistory]
      reason: It is hard to undo, so no mode waives asking.
