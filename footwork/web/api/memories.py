"""The server's side of the list of what is remembered."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from footwork.store.chats import Store


def memory_routes(store: Store) -> list[Route]:
    def listing(_: Request) -> Response:
        kept = [
            {"id": each.id, "text": each.text, "at": each.created_at.isoformat()} for each in store.memories().all()
        ]
        return JSONResponse({"memories": kept})

    def delete(request: Request) -> Response:
        memories = store.memories()
        memories.delete(*(each.id for each in memories.all() if each.id == request.path_params["id"]))
        return listing(request)

    return [
        Route("/footwork/memories", listing, methods=["POST"]),
        Route("/footwork/memories/{id:int}/delete", delete, methods=["POST"]),
    ]
