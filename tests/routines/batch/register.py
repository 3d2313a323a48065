"""A site with one form, which can be down, want a sign-in, or be slow to answer."""

import threading
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

FORM = """<form method=post><label>Name <input name=name></label> <label>Day <input name=day></label>
<button>Save</button></form>"""
SIGN_IN = """<h1>Sign in</h1><form method=post><label>User <input></label>
<label>Password <input type=password></label><button>Sign in</button></form>"""


class Register:
    def __init__(self):
        self.guests = []
        self.instead = None
        """The status and the page that take the form's place."""
        self.on_save = lambda name: None
        """Called once a guest is stored, before the site answers."""
        self.on_open = lambda: None
        self.rotates_cookie = False
        self.stale_cookies = []
        """Those that came with a guest and had been replaced, when each saved guest brings a new one."""
        register = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.path == "/":
                    register.on_open()
                self.answer(*register.instead or (200, FORM))

            def do_POST(self):
                sent = parse_qs(self.rfile.read(int(self.headers["content-length"])).decode(), keep_blank_values=True)
                [name], [day] = sent["name"], sent["day"]
                if name == "Nobody":
                    self.answer(422, "<p class=error>That name is not allowed.</p>" + FORM)
                    return
                if (cookie := self.headers.get("cookie", "guests=0")) != f"guests={len(register.guests)}":
                    register.stale_cookies.append((name, cookie))
                register.guests.append((name, day))
                register.on_save(name)
                self.answer(200, f"<p role=status>{escape(name)} was saved.</p><p>Number: {len(register.guests)}</p>")

            def answer(self, status, body):
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("content-type", "text/html; charset=utf-8")
                    if register.rotates_cookie and self.command == "POST":
                        self.send_header("set-cookie", f"guests={len(register.guests)}")
                    self.end_headers()
                    self.wfile.write(f"<!doctype html><title>Guests</title>{body}".encode())

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    @property
    def names(self):
        return [name for name, _ in self.guests]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
