# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: idea-to-spec-review
spec:
  rules:
    - effect: requireApproval
      when:
        sideEffects: [publishRemote, spendMoney, accessSecret]
      reason: It reaches beyond this machine.
    - effect: deny
      when:
        sideEffects: [modifyGitHistory]
      reason: Writing a specification needs no change to the history.
