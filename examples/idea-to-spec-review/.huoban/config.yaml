hosts: [agents, claude]
bindings:
  reporter: { skillRef: summarise-run }
