apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: baseline
spec:
  defaults:
    unknownSideEffect: requireApproval
  rules:
    - effect: deny
      when:
        sideEffects: [modifyGitHistory]
      reason: Others build on our commits.
    - effect: requireApproval
      when:
        sideEffects: [publishRemote, spendMoney, accessSecret]
      reason: It reaches beyond this machine.
