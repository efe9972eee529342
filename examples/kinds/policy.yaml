apiVersion: huoban.dev/v1alpha1
kind: Policy
metadata:
  name: careful-release
spec:
  defaults: { unknownSideEffect: deny }
  rules:
    - effect: requireApproval
      when: { sideEffects: [publishRemote] }
      reason: A release cannot be taken back.
    - effect: deny
      when: { commands: [npm unpublish] }
