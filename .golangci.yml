version: "2"
run:
  tests: true
  build-tags:
    - install
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll:
      line-length: 120
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: unused-parameter
        - name: receiver-naming
  exclusions:
    generated: strict
