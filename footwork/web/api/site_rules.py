"""The server's side of the Rules dialog, which lists the requests that need no approval."""

from fastapi import APIRouter

from footwork.web.api.dependencies import OwnChats

router = APIRouter(prefix="/rules")


@router.post("")
def listing(chats: OwnChats) -> object:
    rules = [
        {"id": each.id, "site": each.site, "words": each.words, "meaning": each.meaning}
        | {"isOwn": each.rule == "harmless", "at": each.kept_at.isoformat()}
        for each in chats.store.site_rules().letting_pass()
    ]
    return {"rules": rules}


@router.post("/{id:int}/delete")
def delete(id: int, chats: OwnChats) -> object:
    rules = chats.store.site_rules()
    rules.delete(*(each.id for each in rules.letting_pass() if each.id == id))
    return listing(chats)
