"""A proxy on loopback that counts what is sent to the model."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from benchmarks.serving import Request, Response, serve
from benchmarks.speed.wire import Prompt

# In place of every time limit that includes a reply.
PATIENCE_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Server:
    """Speaks Chat Completions."""

    url: str
    model: str
    key: str
    needs_schema_as_text: bool


@dataclass(frozen=True)
class Call:
    kind: str
    characters: int
    schema_characters: int
    """Part of `characters`."""
    images: int


@contextmanager
def counted(server: Server, kind_of: Callable[[Prompt], str]) -> Iterator[tuple[str, list[Call]]]:
    """Yields the address to give in the server's place, and the calls so far."""
    calls: list[Call] = []
    address = server.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    headers = {"content-type": "application/json", "authorization": f"Bearer {server.key}"}

    def forward(request: Request) -> Response:
        if not request.path.endswith("/chat/completions"):
            return Response(b"Only Chat Completions is passed on.", status=404)
        prompt = Prompt(request.body)
        calls.append(Call(kind_of(prompt), prompt.characters, len(prompt.schemas), prompt.images))
        body = _with_schema_as_text(request.body) if server.needs_schema_as_text else request.body
        try:
            reply = httpx.post(address, content=body, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)
        except httpx.HTTPError as error:
            return Response(f"The model's server failed: {error}".encode(), "text/plain", 502)
        return Response(reply.content, reply.headers.get("content-type", "application/json"), reply.status_code)

    with serve(forward) as origin:
        yield f"{origin}/v1", calls


def _with_schema_as_text(body: bytes) -> bytes:
    """The copy is made after counting, so the schema counts once."""
    request = json.loads(body)
    if schema := request.get("response_format", {}).get("json_schema", {}).get("schema"):
        text = f"Reply with only JSON that fits this schema:\n{json.dumps(schema, separators=(',', ':'))}"
        request["messages"].insert(1, {"role": "system", "content": text})
    return json.dumps(request).encode()
