- id: runswhen
  name: runswhen
  description: Find code that blocks or misuses the event loop.
  entry: runswhen lint
  language: golang
  files: \.([cm]?[jt]s|[jt]sx|html?|vue|svelte)$
  # One process checks the files in parallel, and counts all their warnings together.
  require_serial: true
