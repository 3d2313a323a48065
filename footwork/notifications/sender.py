"""The process that hands one message to Apprise. It can be ended at a deadline, and asks before each connection.

It reads an `Order` and writes `Report`s, as lines of JSON. Web requests go through the filter that its environment
names as a proxy. An audit hook sees every other connection as it is made, whichever plugin or option led to it.
"""

import json
import logging
import mimetypes
import os
import smtplib
import socket
import ssl
import sys
import threading
import zoneinfo
from dataclasses import asdict
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from footwork.notifications.sender_lines import Order, Report

# The bindings by which plugins reach a desktop, a device or the system's log, unseen by an audit hook.
_DRIVERS = ("dbus", "gi", "hid", "syslog", "win32api", "win32con", "win32gui")
_PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile")
_LONGEST_COMPLAINT = 5_000


def _report(report: Report) -> None:
    print(json.dumps(asdict(report)), file=sys.__stdout__, flush=True)


class _RefusedError(ConnectionRefusedError):
    pass


class _Guard:
    def __init__(self, order: Order, packages: Path) -> None:
        self._order = order
        self._looked_up = ""
        self._one_question = threading.Lock()
        folders = [packages, *map(Path, (sys.prefix, sys.base_prefix, *zoneinfo.TZPATH))]
        self._libraries = [*folders, *(each.resolve() for each in folders)]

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
        path = Path(os.path.normpath(os.fsdecode(file)))
        is_module = path.suffix == ".py" or ".pyc" in path.suffixes
        return is_module or any(map(path.is_relative_to, self._libraries))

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
                raise _RefusedError


def _connect(its: socket.socket, to: Any, *, connect: Any = socket.socket.connect) -> None:
    """An audit hook hears of a try, and not of how it went."""
    try:
        connect(its, to)
    except OSError as error:
        if not isinstance(error, BlockingIOError | _RefusedError):
            _report(Report("unreachable"))
        raise


class _Complaints(logging.Handler):
    first = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.first = self.first or _cause(sys.exception()) or record.getMessage()[:_LONGEST_COMPLAINT]


def _cause(error: BaseException | None) -> str:
    """Apprise calls each of these a connection error."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return "Its certificate cannot be trusted."
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "The mail server refused the user name or the password."
    return _cause(error.__cause__ or error.__context__) if error else ""


def _send(order: Order) -> Report:
    if order.is_confined:
        sys.modules.update(dict.fromkeys(_DRIVERS))  # type: ignore[arg-type]
    import apprise
    from apprise.plugins import url_to_dict

    guard, complaints = _Guard(order, Path(apprise.__file__).parents[1]), _Complaints(logging.WARNING)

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
    url = next((each for each in order.urls if url_to_dict(each)), order.urls[0])  # type: ignore[no-untyped-call]
    mimetypes.init()
    logging.getLogger("apprise").addHandler(complaints)
    setattr(socket.socket, "connect", _connect)  # noqa: B010  (a type checker refuses the assignment)
    sys.addaudithook(guard.hear)
    if not (service := apprise.Apprise.instantiate(url, asset)):
        return Report("invalid", complaints.first)
    _report(Report("loaded", str(service.service_name)))
    if not order.body:
        return Report("sent")
    # An optional service counts as notified even when it fails.
    service.optional, complaints.first = False, ""
    service.retry = 0 if order.is_rehearsal else service.retry
    # The body has no markup, and escaping it as Markdown would break the link.
    text, markdown = apprise.NotifyFormat.TEXT, apprise.NotifyFormat.MARKDOWN
    written_as = markdown if service.resolve_format(text) == markdown else text
    result = apprise.Apprise(service, asset).notify(order.body, order.title, order.tone, written_as)
    return Report("sent") if result else Report("failed", complaints.first)


if __name__ == "__main__":
    sys.stdout = sys.stderr
    _report(_send(Order(**json.loads(sys.stdin.readline()))))
