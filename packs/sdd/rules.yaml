# yaml-language-server: $schema=../../schemas/object.schema.json
apiVersion: huoban.dev/v1alpha1
kind: Profile
metadata:
  name: sdd-rules
spec:
  layers:
    - name: R1
      content: "R1 (not at the level quick): No code is written before its specification is approved."
    - name: R2
      data: { checked: true }
      content: "R2 (not at the level quick): A design weighs at least two options."
    - name: R3
      locked: true
      content: "R3 (locked): A failing test comes before the code that passes it."
    - name: R4
      content: "R4 (not at the level quick): Code is reviewed before it is tested and merged."
    - name: R5
      content: "R5 (not at the level quick): Where a front end and a back end meet, their contract is written down first and both are tested against it."
    - name: R6
      locked: true
      content: "R6 (locked): A test sets up what it needs, and passes alone and in any order."
    - name: R7
      content: "R7 (not at the level quick): Each acceptance criterion has an end-to-end test: one that uses the product, or a library's public API, as its user would."
    - name: R8
      locked: true
      content: "R8 (locked): The project's pre-commit checks pass, and are never skipped."
    - name: R9
      content: "R9: The change is checked in the environment that it will run in, or the differences are reported."
    - name: R10
      data: { checked: true }
      content: "R10 (not at the level quick): The change reaches the main branch through a pull request."
