"""The server's side of the list of what is remembered."""

from fastapi import APIRouter

from footwork.web.api.dependencies import OwnChats

router = APIRouter(prefix="/memories")


@router.post("")
def listing(chats: OwnChats) -> object:
    memories = chats.store.memories().all()
    return {"memories": [{"id": each.id, "text": each.text, "at": each.created_at.isoformat()} for each in memories]}


@router.post("/{id:int}/delete")
def delete(id: int, chats: OwnChats) -> object:
    memories = chats.store.memories()
    memories.delete(*(each.id for each in memories.all() if each.id == id))
    return listing(chats)
