version: 2
project_name: overrule

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/overrule completion $shell > completions/overrule.$shell || exit; done'

builds:
  - main: ./cmd/overrule
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/overrule/overrule/internal/cli.releaseVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - cmd: python3 -m pip wheel --quiet --no-deps --wheel-dir dist/wheels ./python
          env:
            - OVERRULE_WHEEL_PROGRAM={{ .Path }}
            - SETUPTOOLS_SCM_PRETEND_VERSION={{ .Version }}

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, ARCHITECTURE.md, docs/**, schemas/**, examples/**, completions/**]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/wheels/*.whl

release:
  extra_files:
    - glob: dist/wheels/*.whl

snapshot:
  # This is a valid version for a wheel too.
  version_template: "{{ incpatch .Version }}+snapshot"
