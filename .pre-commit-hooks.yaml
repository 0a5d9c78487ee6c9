- id: twinlens
  name: twinlens
  description: Fails if the commit adds duplicated Java code. Builds twinlens on first use.
  entry: twinlens scan --since HEAD --fail
  language: rust
  types: [java]
  pass_filenames: false
- id: twinlens-system
  name: twinlens
  description: Fails if the commit adds duplicated Java code. Uses the twinlens on your PATH.
  entry: twinlens scan --since HEAD --fail
  language: system
  types: [java]
  pass_filenames: false
