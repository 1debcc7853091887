# No file filter: PNG cards are binary, and the budget file decides what is a prompt.
- id: promptsize
  name: promptsize
  description: Fail when a commit puts a prompt over its budget or breaks a budget file.
  entry: promptsize check --changed
  language: python
  types: []
  # A commit that only deletes files passes none, yet can change a bundle or an import.
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: promptsize-fix
  name: promptsize fix
  description: Apply the safe trims to staged prompts.
  entry: promptsize fix --changed
  language: python
  types: []
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
