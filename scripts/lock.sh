#!/bin/sh
# Rewrites the lock files from pyproject.toml. Needs uv. Arguments go to it, such as --upgrade.
set -eu
cd "$(dirname "$0")/.."
compile="uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate"
$compile pyproject.toml --extra dev -o requirements/dev.txt "$@"
$compile pyproject.toml --constraint requirements/dev.txt -o requirements/run.txt "$@"
# An extra's lock holds only what it adds, and is installed on top of run.txt.
python3 -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["project"]["optional-dependencies"]["analysis"], sep="\n")' \
  < pyproject.toml | $compile - --constraint requirements/dev.txt -o requirements/analysis.txt "$@"
