# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: propose-apply
spec:
  rules:
    - effect: deny
      when:
        sideEffects: [deleteFile, modifyGitHistory]
      reason: In this workflow, files change only through fragments that a person selects.
    - effect: requireApproval
      when:
        sideEffects: [publishRemote, migrateData, changeProduction, spendMoney, accessSecret]
      reason: It reaches beyond the project's files.
