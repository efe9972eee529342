# effective-policy.yaml is evidence: huoban compile --evidence replaces it.
apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: effective
spec:
  defaults:
    unknownSideEffect: requireApproval
  rules:
    - effect: deny
      reason: Others build on our commits.
      when:
        sideEffects:
          - modifyGitHistory
    - effect: requireApproval
      reason: It reaches beyond this machine.
      when:
        sideEffects:
          - publishRemote
          - spendMoney
          - accessSecret
