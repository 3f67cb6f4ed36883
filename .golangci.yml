version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, intrange, misspell, nilerr, nolintlint, unconvert, usetesting, wastedassign]
  exclusions:
    paths: [node_modules]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
