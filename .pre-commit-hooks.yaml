- id: verify-check
  name: verify MLIR rewrite patterns
  description: Proves rules in DRR, PDLL, PDL or Python, or prints a counterexample.
  entry: verify check
  language: python
  # Not every .td, since one that holds no pattern is an error. Not .py, since those are run.
  files: '(\.pdll|(Canonicalization|Canonicalize|Patterns)\.td)$'
  # The command has its own workers, and patterns need the Python files of the same call.
  require_serial: true
