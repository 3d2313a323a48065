# Finding a browser, or installing one.
# shellcheck shell=bash disable=SC2154
browser_note="$root/.venv/footwork-browser"
browser_log="$root/.venv/footwork-browser.log"

need_browser() {
  [ -f "$browser_note" ] && [ -x "$(<"$browser_note")" ] && return
  : >"$browser_log"
  need_driver
  # The person has chosen one, and Footwork itself says so if it is wrong.
  [ -z "${FOOTWORK_BROWSER:-}" ] || return 0
  find_browser && return

  say "No Chrome, Edge or Chromium was found. Downloading Chromium..."
  if logged download_chromium; then
    find_browser && return
    # On a bare Linux the download needs system libraries.
    may_install && logged as_root "$bin/python" -m playwright install-deps chromium && find_browser && return
  fi
  if may_install; then
    say "That did not work. Installing the system's Chromium package..."
    logged install_package chromium && find_browser && return
  fi
  fail "Footwork needs a browser: install Google Chrome, Microsoft Edge or Chromium, and run this again."
}

# Playwright drives every browser through its own Node.js, which needs a library that a bare Linux lacks.
need_driver() {
  driver_starts && return
  grep -q libatomic "$browser_log" || fail "Playwright, which drives the browser, does not start; see $browser_log."
  local package=libatomic
  if has apt-get || has zypper; then package=libatomic1; fi
  may_install && logged install_package "$package" && driver_starts && return
  fail "Footwork needs a system library: install the package $package, and run this again."
}

driver_starts() { logged "$bin/python" -m playwright --version; }

find_browser() {
  local browser
  # Default settings, so that a mistake in an unrelated variable cannot stop set-up.
  browser=$("$bin/python" -X utf8 -c '
from footwork.browser.chromium.find import find_browser
from footwork.core.settings import Settings
print(find_browser(Settings.model_construct()) or "", end="")
') || fail "Footwork could not look for a browser; delete $root/.venv and run this again."
  [ -n "$browser" ] || return 1
  # Only on Linux can it be there and lack its libraries; on Windows, --version would open a window.
  case "$OSTYPE" in linux*) logged "$browser" --version || return 1 ;; esac
  printf '%s' "$browser" >"$browser_note"
}

logged() { "$@" </dev/null >>"$browser_log" 2>&1; }

download_chromium() {
  PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT=${PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT:-10000} \
    "$bin/python" -m playwright install --no-shell chromium
}

is_root() { [ "$(id -u)" = 0 ]; }

may_install() {
  case "$OSTYPE" in
    linux*) is_root || logged sudo -n true ;;
    *) return 1 ;;
  esac
}

as_root() {
  if is_root; then "$@"; else sudo -n "$@"; fi
}

install_package() {
  if has apt-get; then
    # One unreachable source fails the update, although the one with the package may be fine.
    as_root apt-get update || true
    # On a machine that has just started, its own updater often holds the lock.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      -o DPkg::Lock::Timeout=180 "$@"
  elif has dnf; then
    as_root dnf install -y "$@"
  elif has zypper; then
    as_root zypper --non-interactive install "$@"
  elif has pacman; then
    as_root pacman -S --needed --noconfirm "$@"
  else
    return 1
  fi
}
