# Installing the checkers of JavaScript that package.json names. Footwork itself needs no Node.js.
# shellcheck shell=bash disable=SC2154
node_bin="$root/node_modules/.bin"
node_note="$root/node_modules/.footwork-installed"
node_log="$root/.venv/footwork-node.log"

need_node_packages() {
  has node && [ "$(cat "$node_note" 2>/dev/null)" = "$(cksum package.json)" ] && return
  need_npm
  say "Installing Biome and TypeScript..."
  npm install --include=dev --include=optional --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error >&2 ||
    fail "Biome and TypeScript could not be installed; check the message above and the internet connection."
  cksum package.json >"$node_note"
}

need_npm() {
  wait_for_apt
  has npm && return
  if may_install; then
    say "Installing npm..."
    install_package npm </dev/null >"$node_log" 2>&1 || say "That failed; see $node_log."
  fi
  has npm || fail "Checking the JavaScript needs npm: install Node.js 18 or newer, and run this again."
}

# scripts/test may be installing npm, which is on the PATH before it works. A second apt-get would make one of them fail.
wait_for_apt() {
  local deadline=$((SECONDS + 900)) quiet=0
  has apt-get || return 0
  # Two looks, since there is a moment between `update` and `install`.
  while [ "$quiet" -lt 2 ]; do
    if grep -qsx apt-get /proc/[0-9]*/comm; then quiet=0; else quiet=$((quiet + 1)); fi
    [ "$SECONDS" -lt "$deadline" ] || fail "apt-get has been busy for 15 minutes; run this again when it is done."
    sleep 1
  done
}
