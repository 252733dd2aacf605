- id: verify-check
  name: verify MLIR rewrite patterns
  description: Proves rules in DRR, PDLL, PDL or Python, or prints a counterexample.
  entry: verify check
  language: python
  # Not every .td, since one that holds no pattern is an error. Not .py, since those are run.
  files: '(\.pdll|(Canonicalization|Canonicalize|Patterns)\.td)$'
  # The command has its own workers, and patterns need the Python files of the same call.
  require_serial: true
- id: verify-cpp
  name: verify MLIR folds in C++
  description: Proves the folds and patterns that a commit bears on. Only a new fault stops it.
  entry: verify check --since HEAD
  language: python
  files: '\.(cpp|cc|cxx|h|hh|hpp|hxx|td)$'
  # An edit to a header bears on sources that the commit does not have.
  pass_filenames: false
  require_serial: true
