# shellcheck shell=bash disable=SC2154
# What the Python package is linted and tested with, and the oldest Python that it supports.

need_apt python3-venv
need_conda oldest-python 'python=3.10'
if ! cmp --silent python/pyproject.toml "$tools/python/installed-for.toml"; then
  python3 -m venv --clear "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check 'pip>=25.1'
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check --no-compile --group python/pyproject.toml:dev
  cp python/pyproject.toml "$tools/python/installed-for.toml"
fi
