version: "2"
run:
  build-tags: [browser, hosts, openclaw]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [cancelled, contactos]
  exclusions:
    # Close, Flush, Print and Remove results, where nothing can be done about them.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
