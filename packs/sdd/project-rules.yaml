# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Profile
metadata:
  name: sdd-project-rules
spec:
  # This project's changes to rules.yaml. R3, R6 and R8 are locked.
  #
  #   - { name: R5, merge: replace }    # turns a rule off
  #   - name: R11                       # adds one
  #     content: 'R11 (MAJOR): When a query changes, its plan is in the review.'
  layers: []
