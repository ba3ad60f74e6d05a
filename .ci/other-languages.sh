# Lints and type-checks the source that is not Go.
mapfile -t python < <(git ls-files '*.py')
"$tools/python/bin/ruff" check --no-cache "${python[@]}"
"$tools/python/bin/ruff" format --no-cache --check "${python[@]}"
# Tests need no annotations. Each source is checked against the packages that it runs with.
mapfile -t typed < <(git ls-files '*.py' ':!python/tests' ':!.ci/setup/to_gguf.py')
MYPYPATH=python/src "$tools/python/bin/mypy" --strict --cache-dir /dev/null --config-file python/pyproject.toml "${typed[@]}"
"$tools/python/bin/mypy" --strict --cache-dir /dev/null --python-executable "$tools/gguf/bin/python" .ci/setup/to_gguf.py
mapfile -t javascript < <(git ls-files '*.js')
NODE_PATH=$tools/javascript/node_modules "$tools/javascript/node_modules/.bin/eslint" --config .ci/eslint.config.cjs "${javascript[@]}"
# One at a time, since each is a script with globals of its own.
for script in "${javascript[@]}"; do
  "$tools/javascript/node_modules/.bin/tsc" --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2024 --lib es2024,dom,dom.iterable "$script"
done
"$tools/actionlint/bin/actionlint" examples/ci/gate.yml
shellcheck --shell bash --exclude SC1091,SC2154 .ci/run .ci/*.sh .ci/setup/*.sh
