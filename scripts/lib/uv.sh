# Finding uv, or fetching a private copy into .tools, which changes nothing else on the machine.
# shellcheck shell=bash disable=SC2154
tools="$root/.tools"

# Leaves the command in $uv.
need_uv() {
  find_uv && return
  say "Fetching uv, which installs Python packages..."
  mkdir -p "$tools"
  local python
  {
    for python in python3 python py; do
      has "$python" || continue
      uv_from_pip "$python" && find_uv && return
      uv_from_venv "$python" && find_uv && return
    done
    uv_from_installer && find_uv && return
  } >"$tools/uv.log" 2>&1
  fail "Could not fetch uv (see $tools/uv.log); check the internet connection, or install uv yourself, and try again."
}

find_uv() {
  for uv in uv "$tools/pip/bin/uv" "$tools/venv/$bin_name/uv" "$tools/uv"; do
    "$uv" --version >/dev/null 2>&1 && return
  done
  return 1
}

# With --target, pip leaves the system's packages alone, so it is allowed where they are protected (PEP 668).
uv_from_pip() { "$1" -m pip install --only-binary :all: --upgrade --target "$tools/pip" uv; }

# Some systems have no pip outside a virtual environment.
uv_from_venv() {
  "$1" -m venv --clear "$tools/venv" && "$tools/venv/$bin_name/python" -m pip install --only-binary :all: uv
}

# For a machine with no usable Python; uv then fetches one.
uv_from_installer() {
  local address=https://astral.sh/uv/install.sh installer
  installer=$(curl -fsSL --connect-timeout 15 "$address" || wget -qO- -T 15 -t 1 "$address") || return
  UV_UNMANAGED_INSTALL="$tools" sh <<<"$installer"
}
