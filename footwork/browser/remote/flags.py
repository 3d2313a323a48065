"""How a server must start its browser, and what a running one's command line lacks."""

import re
from collections.abc import Sequence
from ipaddress import ip_network

from footwork.browser.chromium.launch import GUARD_FLAGS, browser_flags, resolver_flag
from footwork.browser.remote.addresses import return_host
from footwork.core.errors import FootworkError

_MOST_ADDRESSES = 1024
_RESOLVER = "--host-resolver-rules"
_UNDOING = (
    *("--allow-file-access-from-files", "--disable-web-security", "--enable-auto-reload", "--enable-quic"),
    *("--host-rules", "--ignore-certificate-errors", "--origin-to-force-quic-on"),
)
# Playwright gives these to a browser that it starts. Without them, tabs that are not in front stall.
WITHOUT_PLAYWRIGHT = (
    *("--headless", "--no-startup-window", "--disable-back-forward-cache", "--disable-background-timer-throttling"),
    *("--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding", "--disable-dev-shm-usage"),
    *("--disable-extensions", "--disable-field-trial-config", "--disable-hang-monitor", "--disable-popup-blocking"),
    *("--disable-ipc-flooding-protection", "--disable-prompt-on-repost", "--allow-pre-commit-input"),
    *("--force-color-profile=srgb", "--hide-scrollbars", "--mute-audio", "--password-store=basic"),
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)


def server_flags(footwork_at: Sequence[str]) -> list[str]:
    """The flags for a server's browser, which may find Footwork at any of these names, addresses or ranges."""
    return browser_flags([host for entry in footwork_at for host in _hosts(entry)], headed=False)


def _hosts(entry: str) -> list[str]:
    if "/" not in entry:
        return [return_host(entry)]
    try:
        addresses = ip_network(entry, strict=False)
    except ValueError:
        raise FootworkError(f"{entry!r} is not a range of addresses; write it like 10.0.0.0/24.") from None
    if addresses.num_addresses > _MOST_ADDRESSES:
        raise FootworkError(f"{entry} holds over {_MOST_ADDRESSES} addresses; give a smaller range.")
    # Chromium's rules know only wildcards, and 10.0.0.* would also let it look up 10.0.0.secret.example.com.
    return [str(each) for each in addresses.hosts()]


def switches_in(command_line: str) -> dict[str, str]:
    """The switches in a command line. Chromium quotes them only on Windows, and heeds the last of each."""
    parts = (part.partition("=") for part in re.split(r'\s+"?(?=--)', command_line)[1:])
    return {name.split()[0].strip('"'): value.strip().strip('"') for name, _, value in parts}


def faults_in(switches: dict[str, str], footwork_at: str) -> list[str]:
    wanted = (flag.partition("=") for flag in GUARD_FLAGS)
    missing = [name + sign + value for name, sign, value in wanted if switches.get(name) != value]
    first, *others = (rule.strip() for rule in switches.get(_RESOLVER, "").split(","))
    is_shut = first == "MAP * ~NOTFOUND" and all(re.fullmatch(r"EXCLUDE [\w.:-]+", rule) for rule in others)
    if not is_shut or f"EXCLUDE {footwork_at}" not in others:
        missing.append(f'"{resolver_flag([footwork_at])}"')
    harmful = [flag for flag in _UNDOING if flag in switches]
    return [f"{word} {', '.join(flags)}" for word, flags in (("without", missing), ("with", harmful)) if flags]
