# Shared by the scripts. Written for bash 3.2, which macOS ships, and for Git Bash on Windows.
# shellcheck shell=bash disable=SC2034
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
case "$OSTYPE" in
  msys* | cygwin*) bin_name=Scripts ;;
  *) bin_name=bin ;;
esac
bin="$root/.venv/$bin_name"

# Standard output is left to the command that follows set-up, such as `footwork run --json`.
say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

has() { command -v "$1" >/dev/null; }
