"""The server's side of the list of what is not asked about."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.store.chats import Store


def site_rule_routes(store: Store) -> list[Route]:
    rows = store.site_rules()

    def listing(_: Request) -> Response:
        kept = [
            {"id": each.id, "site": each.site, "words": each.words, "meaning": each.meaning}
            | {"isOwn": each.rule == "harmless", "at": each.kept_at.isoformat()}
            for each in rows.letting_pass()
        ]
        return JSONResponse({"rules": kept})

    def delete(request: Request) -> Response:
        rows.delete(*(each.id for each in rows.letting_pass() if each.id == request.path_params["id"]))
        return listing(request)

    return [
        Route("/footwork/rules", listing, methods=["POST"]),
        Route("/footwork/rules/{id:int}/delete", delete, methods=["POST"]),
    ]
