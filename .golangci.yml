version: "2"

run:
  timeout: 20m
  relative-path-mode: cfg

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - fatcontext
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - loggercheck
    - makezero
    - misspell
    - modernize
    - nakedret
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
    - whitespace
  settings:
    depguard:
      rules:
        api-imports-nothing-of-ours:
          files: ["${base-path}/api/**", "!$test"]
          deny:
            - {pkg: github.com/usher-operator/usher/internal, desc: other programs import api}
            - {pkg: github.com/usher-operator/usher/webhooks, desc: other programs import api}
            - {pkg: github.com/usher-operator/usher/controllers, desc: other programs import api}
        admission-imports-no-controller:
          files: ["${base-path}/webhooks/**", "!$test"]
          deny:
            - {pkg: github.com/usher-operator/usher/controllers, desc: controllers call admission and never the reverse}
        rules-and-rendering-are-pure:
          files: ["${base-path}/webhooks/*/**", "${base-path}/controllers/*/render/**", "${base-path}/controllers/engine/plan/**", "!$test"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: reads belong in Gather}
            - {pkg: k8s.io/client-go/kubernetes, desc: reads belong in Gather}
            - {pkg: k8s.io/client-go/dynamic, desc: reads belong in Gather}
            - {pkg: k8s.io/client-go/discovery, desc: reads belong in Gather}
            - {pkg: k8s.io/client-go/rest, desc: reads belong in Gather}
        engine-knows-no-kind:
          files: ["${base-path}/controllers/engine/**", "${base-path}/webhooks/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/usher-operator/usher/api/common
            - github.com/usher-operator/usher/controllers/engine
          deny:
            - {pkg: github.com/usher-operator/usher/api/, desc: kinds plug into the engine}
            - {pkg: github.com/usher-operator/usher/controllers/, desc: kinds plug into the engine}
            - {pkg: github.com/usher-operator/usher/webhooks/, desc: kinds plug into the engine}
        only-main-imports-cli:
          files: ["${base-path}/{api,certs,config,controllers,webhooks}/**", "!$test"]
          deny:
            - {pkg: github.com/usher-operator/usher/internal/cli, desc: imports run from the command line downwards}
        no-fake-client:
          deny:
            - {pkg: sigs.k8s.io/controller-runtime/pkg/client/fake, desc: test against the real API server in e2e}
            - {pkg: k8s.io/client-go/kubernetes/fake, desc: test against the real API server in e2e}
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/onsi/gomega, github.com/onsi/gomega/gstruct]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega, github.com/onsi/gomega/gstruct]
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # A table of cases is long without being hard to read.
      - path: _test\.go
        linters: [funlen]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/usher-operator/usher]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
