need_conda lint 'golangci-lint=2'
need_conda actionlint actionlint
# The example workflow's own steps are run by a test.
need_apt curl git jq
need_apt shellcheck
