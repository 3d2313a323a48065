# Installing bubblewrap, which code runs in on Linux. All else works without it, so this never fails.
# shellcheck shell=bash disable=SC2154
sandbox_log="$root/.venv/footwork-sandbox.log"

want_sandbox() {
  case "$OSTYPE" in linux*) ;; *) return 0 ;; esac
  case "${FOOTWORK_SANDBOX:-auto}" in auto | bubblewrap) ;; *) return 0 ;; esac
  # The log is left by an earlier try, which need not slow down every start.
  if has bwrap || [ -f "$sandbox_log" ]; then return 0; fi
  : >"$sandbox_log"
  if may_install; then
    say "Installing bubblewrap, the sandbox that code runs in..."
    install_package bubblewrap </dev/null >>"$sandbox_log" 2>&1 && return
  fi
  say "To let the team run code, install the package bubblewrap, or Docker or Podman. All else works without."
}
