# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: sdd
spec:
  rules:
    - effect: deny
      when:
        commands: [git commit --no-verify, git commit -n, git push --no-verify]
      reason: R8 says that the pre-commit checks are never skipped.
    - effect: requireApproval
      when:
        sideEffects: [publishRemote, changeProduction, migrateData, modifyGitHistory, spendMoney]
      reason: It reaches beyond the feature branch.
