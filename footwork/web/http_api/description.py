"""The OpenAPI document, and a page that shows it. Both are made when they are first asked for."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from fastapi.openapi.utils import get_openapi
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from footwork.web.auth.cookies import origin_in
from footwork.web.http_api.bodies import described
from footwork.web.http_api.paths import API, DOCS, DOCUMENT
from footwork.web.http_api.refusals import Refusal
from footwork.web.http_api.routes import BODIES, router

_ABOUT = (
    "Other programs can have Footwork do a chore. Make a token in Settings, under Tokens, and send it as "
    "`Authorization: Bearer TOKEN`. A change on a site waits until a person approves it at the run's `link`, "
    "unless the token was made with the right to approve."
)
_REFUSED = (
    "400: the body cannot be read. 401: the token is missing, unknown or revoked. 403: it lacks the right to approve. "
    "404: there is no such run or file. 409: that is no longer asked. 410: the key's run was deleted. "
    "413: the body is too large. 422: a field is wrong. 429: too many runs are unfinished."
)
_SCHEMAS = "#/components/schemas/"


@cache
def _document() -> dict[str, Any]:
    document = get_openapi(title="Footwork API", version="1", description=_ABOUT, routes=router.routes)
    refused = {"content": {"application/json": {"schema": {"$ref": f"{_SCHEMAS}Refusal"}}}}
    for operation in (each for path in document["paths"].values() for each in path.values()):
        name = operation["operationId"] = operation["summary"].lower().replace(" ", "_")
        operation["summary"] = operation["summary"].capitalize()
        # FastAPI's own shape of an error, which is never sent.
        operation["responses"].pop("422", None)
        operation["responses"]["default"] = {"description": _REFUSED, **refused}
        if name in BODIES:
            operation["requestBody"] = described(BODIES[name])
    components = document["components"]
    components["schemas"] = {
        name: each for name, each in components["schemas"].items() if "ValidationError" not in name
    }
    components["schemas"]["Refusal"] = Refusal.model_json_schema()
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    # Whole paths, since many clients take no notice of a server's own.
    paths = {API + path: operations for path, operations in document["paths"].items()}
    return document | {"paths": paths, "security": [{"token": []}]}


def openapi_document(request: Request) -> Response:
    return JSONResponse(_document() | {"servers": [{"url": origin_in(request.scope)}]})


def page(request: Request) -> Response:
    from jinja2 import Environment
    from markupsafe import Markup, escape

    def with_code(text: str) -> Markup:
        return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))

    environment = Environment(autoescape=True)
    environment.filters["with_code"] = with_code
    template = environment.from_string(Path(__file__).with_name("description.html").read_text(encoding="utf-8"))
    shown = template.render(document=_document(), api=origin_in(request.scope) + API, refused=_REFUSED)
    return HTMLResponse(shown, headers={"content-security-policy": "default-src 'none'; style-src 'unsafe-inline'"})


ROUTES = [Route(DOCS, page), Route(DOCUMENT, openapi_document)]
