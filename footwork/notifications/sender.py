"""The process that hands one message to Apprise. It can be ended at a deadline, and asks before each connection.

It reads an `Order` and writes `Report`s, as lines of JSON. Web requests go through the filter that its environment
names as a proxy. An audit hook sees every other connection as it is made, whichever plugin or option led to it.
"""

import json
import logging
import mimetypes
import os
import socket
import sys
import threading
import zoneinfo
from dataclasses import asdict, dataclass
from ipaddress import ip_address
from typing import Any, Literal

# The bindings by which plugins reach a desktop, a device or the system's log, unseen by an audit hook.
_DRIVERS = ("dbus", "gi", "hid", "syslog", "win32api", "win32con", "win32gui")
_PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile")


@dataclass(frozen=True)
class Order:
    urls: list[str]
    """The first that Apprise knows is used."""
    title: str
    body: str
    """With none, the target is only loaded."""
    tone: str
    is_confined: bool
    """It may use nothing of this computer's but the network."""
    proxy_port: int


@dataclass(frozen=True)
class Report:
    kind: Literal["loaded", "connecting", "sent", "failed", "invalid", "local"]
    text: str = ""
    """The service's name, the host that was looked up, or Apprise's complaint, which may quote the URL."""
    address: str = ""
    port: int = 0


def _report(report: Report) -> None:
    print(json.dumps(asdict(report)), file=sys.__stdout__, flush=True)


class _Guard:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._looked_up = ""
        self._one_question = threading.Lock()
        self._libraries = tuple(
            os.path.realpath(each) + os.sep for each in (sys.prefix, sys.base_prefix, *zoneinfo.TZPATH)
        )

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo":
            self._looked_up = str(arguments[0])
        elif event in ("socket.connect", "socket.sendto", "socket.sendmsg") and arguments[1] is not None:
            self._check_connection(*arguments)
        elif event in _PROGRAMS or (event == "open" and not self._is_library(arguments[0])):
            self.touch_this_computer()

    def touch_this_computer(self) -> None:
        if self._order.is_confined:
            # A plugin could catch an error and go on.
            _report(Report("local"))
            os._exit(1)

    def _is_library(self, file: Any) -> bool:
        if isinstance(file, int):
            return True
        path = os.fsdecode(file)
        is_module = path.endswith(".py") or ".pyc" in os.path.basename(path)  # noqa: PTH119
        return is_module or os.path.realpath(path).startswith(self._libraries)

    def _check_connection(self, its: socket.socket, to: Any) -> None:
        if its.family not in (socket.AF_INET, socket.AF_INET6):
            self.touch_this_computer()
            return
        if its.type != socket.SOCK_STREAM:
            self.touch_this_computer()
        host, port = to[:2]
        if (host, port) == ("127.0.0.1", self._order.proxy_port):
            return
        try:
            address = str(ip_address(host.partition("%")[0]))
        except ValueError:
            # The socket has looked the name up itself, and a second answer may differ from the one that it got.
            self.touch_this_computer()
            address = str(socket.getaddrinfo(host, port, its.family)[0][4][0])
        with self._one_question:
            _report(Report("connecting", self._looked_up or address, address, port))
            if not json.loads(sys.stdin.readline() or "false"):
                raise ConnectionRefusedError


class _Complaints(logging.Handler):
    first = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or record.getMessage()


def _send(order: Order) -> Report:
    if order.is_confined:
        sys.modules.update(dict.fromkeys(_DRIVERS))  # type: ignore[arg-type]
    import apprise
    from apprise.plugins import url_to_dict

    guard, complaints = _Guard(order), _Complaints(logging.WARNING)

    class Asset(apprise.AppriseAsset):
        """Apprise asks these about each template, key file or attachment that a URL names."""

        def accepted_path(self, path: str) -> str | None:
            guard.touch_this_computer()
            return super().accepted_path(path)

        def is_accepted_url(self, url: str) -> bool:
            guard.touch_this_computer()
            return super().is_accepted_url(url)

    # With no pictures, a service has nothing to fetch from elsewhere.
    asset = Asset(app_id="Footwork", app_desc="Footwork", app_url="", image_url_mask="", image_url_logo="")
    # These two read the system's files, so they come before the guard.
    url = next((each for each in order.urls if url_to_dict(each)), order.urls[0])
    mimetypes.init()
    logging.getLogger("apprise").addHandler(complaints)
    sys.addaudithook(guard.hear)
    if not (service := apprise.Apprise.instantiate(url, asset)):
        return Report("invalid", complaints.first)
    _report(Report("loaded", str(service.service_name)))
    if not order.body:
        return Report("sent")
    # An optional service counts as notified even when it fails.
    service.optional, complaints.first = False, ""
    result = apprise.Apprise(service, asset).notify(order.body, order.title, order.tone, apprise.NotifyFormat.TEXT)
    return Report("sent") if result else Report("failed", complaints.first)


if __name__ == "__main__":
    sys.stdout = sys.stderr
    _report(_send(Order(**json.loads(sys.stdin.readline()))))
