"""People with accounts, who use a running Footwork by HTTP and socket.io as its page does."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from functools import cache

import aiohttp
import httpx
import socketio
from engineio.payload import Payload

from footwork.core.events import new_id
from footwork.core.password_hashes import hash_password
from footwork.store.chats import Store
from footwork.web.auth.page_key import KEY_HEADER
from tests.support.moves import until

PASSWORD = "a long walk uphill"
NOT_TODAY = f"every {datetime.now(UTC) + timedelta(days=3):%A} at 8 am UTC"
POLLING = "/ws/socket.io/?EIO=4&transport=polling"
UPGRADE = {
    "connection": "Upgrade",
    "upgrade": "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "Zm9vdHdvcmtmb290d29yaw==",
}
_hashed = cache(hash_password)
# Unlike a browser, Python's client hangs up when one poll brings more than 16 packets, as it does if it falls behind.
Payload.max_decode_packets = 10_000


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def add_account(home, name, **way_in):
    with closing(Store(home)) as store:
        return store.users.add(name, **way_in or {"password_hash": _hashed(PASSWORD)})


class Visitor(httpx.AsyncClient):
    """One browser."""

    def __init__(self, app, **headers):
        once = httpx.Limits(max_keepalive_connections=0)
        super().__init__(base_url=app.url, headers=headers, trust_env=False, timeout=60, limits=once, verify=False)
        self.event_hooks["response"].append(self._keep_key)

    async def _keep_key(self, response):
        if key := response.headers.get(KEY_HEADER):
            self.headers[KEY_HEADER] = key

    async def sign_in(self, name, password=PASSWORD, **more):
        return await self.post("/sign-in", data={"name": name, "password": password, **more})

    async def signed_in(self, name, password=PASSWORD):
        assert (await self.sign_in(name, password)).status_code == 303
        return self

    async def name(self):
        return (await self.get("/account")).json().get("name")

    @property
    def cookie(self):
        """With the page key that goes with it."""
        cookies = "; ".join(f"{each.name}={each.value}" for each in self.cookies.jar)
        return {"cookie": cookies, KEY_HEADER: self.headers.get(KEY_HEADER, "")}

    @asynccontextmanager
    async def tab(self, transport="websocket", greeting="status", **auth):
        http = aiohttp.ClientSession(headers=self.cookie)
        tab = Tab(http, {"sessionId": new_id(), "clientType": "webapp", "userEnv": "{}", **auth})
        place = {"socketio_path": "/ws/socket.io", "transports": [transport], "wait_timeout": 60}
        try:
            await tab.socket.connect(str(self.base_url), auth=tab.auth, **place)
            await tab.socket.emit("connection_successful")
            await tab.hears(f'"footwork": "{greeting}"')
            yield tab
        finally:
            await tab.socket.disconnect()
            await http.close()


class Tab:
    def __init__(self, http, auth):
        self.auth = auth
        self.heard = []
        self.socket = socketio.AsyncClient(
            reconnection=False, handle_sigint=False, request_timeout=60, http_session=http
        )
        self.socket.on("*", lambda name, *content: self.heard.append((name, *content)))

    @property
    def text(self):
        return json.dumps(self.heard)

    @property
    def chat(self):
        return next(each[1]["chat"] for each in self.heard if each[0] == "window_message" and "chat" in each[1])

    async def hears(self, text):
        await until(lambda: text in self.text)

    async def say(self, text, files=()):
        message = {"id": new_id(), "name": "person", "type": "user_message", "output": text, "createdAt": ""}
        await self.socket.emit("client_message", {"message": message, "fileReferences": list(files)})

    async def is_closed(self):
        async with asyncio.timeout(20):
            await until(lambda: not self.socket.connected)
