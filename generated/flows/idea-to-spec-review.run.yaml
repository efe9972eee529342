# flows/idea-to-spec-review.run.yaml is evidence: huoban compile --evidence replaces it.
apiVersion: huoban.dev/v1alpha1
kind: Run
metadata:
  name: idea-to-spec-review-dry-run
spec:
  flowRef:
    name: idea-to-spec-review
    generation: 1
  mode: dryRun
  profileRefs:
    - name: tidemark
      generation: 1
  policyRefs:
    - name: baseline
      generation: 1
  bindings:
    critic:
      adapterRef:
        name: question-the-idea
        generation: 1
    author:
      skillRef:
        name: write-spec
        generation: 1
    review:
      skillRef:
        name: review-spec
        generation: 1
    reporter:
      skillRef:
        name: summarise-run
        generation: 1
  snapshot:
    flowSpecHash: sha256:d6a1c10be824f39fce6ac3e81198dde46c484f0f3c99212c352eca5bf19cbcd6
    profileSpecHash: sha256:3c390bdac284ab671616696c0aea6d85a4a7e299445c752542cb2c13e4910a1b
    policySpecHash: sha256:af22e27f1ccdf8dedc5cddf88c5da7c1eddff3423ed985ef1da788e5821691af
    skillBindingHash: sha256:3659a2309bda7414469bc06bbf4d292f4d0c5faa9be7838c0f7ca8bc82be4a31
status:
  phase: Planned
  observedGeneration: 1
  conditions:
    - type: FlowValidated
      status: "True"
      reason: FlowIsValid
    - type: ProfileResolved
      status: "True"
      reason: LayersMerged
    - type: SkillResolved
      status: "True"
      reason: RolesBound
    - type: AdapterBound
      status: "True"
      reason: AdaptersBound
      message: Adapter/question-the-idea
    - type: PolicyChecked
      status: "True"
      reason: NothingDenied
    - type: TrustResolved
      status: "True"
      reason: NoReviewOutstanding
    - type: CheckpointRequired
      status: "True"
      reason: CheckpointsPlanned
      message: 1 required Checkpoint
    - type: RunPlanned
      status: "True"
      reason: DryRunGenerated
  plan:
    stages:
      - id: question
        capability: huoban.dev/designReview
        role: critic
        provider: Adapter/question-the-idea
        boundBy: onlyProvider
        sideEffects:
          - readFile
        trust: reviewed
        effect: allow
      - id: specify
        capability: huoban.dev/specification
        role: author
        provider: Skill/write-spec
        boundBy: onlyProvider
        sideEffects:
          - readFile
          - writeFile
          - executeCommand
        trust: trusted
        effect: allow
      - id: review
        role: review
        provider: Skill/review-spec
        boundBy: uses
        sideEffects:
          - readFile
        trust: trusted
        effect: allow
    checkpoints:
      - stage: question
        position: after
        source: flow
        type: humanApproval
        required: true
        reason: Agree on the direction before anything is specified.
    artifacts:
      - stage: question
        name: decisions
        type: decision-notes
      - stage: specify
        name: spec
        type: markdown
      - stage: review
        name: review
        type: markdown
    handlers:
      - event: runCompleted
        role: reporter
        provider: Skill/summarise-run
        boundBy: workspace
        sideEffects:
          - readFile
        trust: trusted
        effect: allow
        delivery: atMostOnce
        timeoutSeconds: 60
        maxAttempts: 1
