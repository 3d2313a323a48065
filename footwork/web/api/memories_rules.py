"""The server's side of two lists: what is remembered, and the rules on what needs no approval."""

from fastapi import APIRouter

from footwork.web.api.dependencies import OwnChats

router = APIRouter()


@router.post("/memories")
def list_memories(chats: OwnChats) -> object:
    memories = chats.store.memories().all()
    return {"memories": [{"id": each.id, "text": each.text, "at": each.created_at.isoformat()} for each in memories]}


@router.post("/memories/{id:int}/delete")
def delete_memory(id: int, chats: OwnChats) -> object:
    memories = chats.store.memories()
    memories.delete(*(each.id for each in memories.all() if each.id == id))
    return list_memories(chats)


@router.post("/rules")
def list_rules(chats: OwnChats) -> object:
    rules = [
        {"id": each.id, "site": each.site, "words": each.words, "meaning": each.meaning}
        | {"isOwn": each.rule == "harmless", "at": each.kept_at.isoformat()}
        for each in chats.store.site_rules().letting_pass()
    ]
    return {"rules": rules}


@router.post("/rules/{id:int}/delete")
def delete_rule(id: int, chats: OwnChats) -> object:
    rules = chats.store.site_rules()
    rules.delete(*(each.id for each in rules.letting_pass() if each.id == id))
    return list_rules(chats)
