need_conda lint 'golangci-lint=2'
need_apt shellcheck
