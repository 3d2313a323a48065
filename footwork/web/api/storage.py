"""The server's side of the page on storage and backup."""

import asyncio
import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, Field
from starlette.types import Receive, Scope, Send

from footwork.core.errors import FootworkError
from footwork.core.settings import database_url
from footwork.store.disk_use import disk_use
from footwork.web.api.dependencies import JsonRoute, OwnChats, admins_only

router = APIRouter(prefix="/storage", route_class=JsonRoute)
_LARGEST_SHOWN = 5


class _Age(BaseModel):
    days: int = Field(ge=0, le=36_500)


class _Sealing(BaseModel):
    passphrase: str = Field("", max_length=1000, repr=False)
    no_secrets: bool = False


@router.post("")
def describe(chats: OwnChats) -> object:
    home, is_admin = chats.settings.home, chats.user.is_admin
    use = disk_use(chats.store, home, everybodys=is_admin)
    return {
        "kinds": use.kinds,
        "largest": [
            {"id": each.id, "title": each.title, "bytes": size} for each, size in use.own_chats[:_LARGEST_SHOWN]
        ],
        "free": shutil.disk_usage(home).free if is_admin else None,
        "isDatabaseElsewhere": is_admin and bool(database_url()),
        "hasAccounts": chats.store.users.exist(),
        "mayChange": is_admin,
    }


@router.post("/expire-screenshots", dependencies=[admins_only("delete old screenshots")])
def expire_screenshots(form: _Age, chats: OwnChats) -> object:
    sizes = chats.store.expire_screenshots(datetime.now(UTC) - timedelta(days=form.days))
    return {"count": len(sizes), "bytes": sum(sizes)}


@router.post("/backup", dependencies=[admins_only("download a backup, since it holds everybody's data")])
def download_backup(form: _Sealing, chats: OwnChats) -> Response:
    from footwork.store.backup import back_up

    if not (form.passphrase or form.no_secrets):
        raise FootworkError("Enter a passphrase, or choose to leave the passwords and keys out.")
    if not form.passphrase.isprintable():
        raise FootworkError("That passphrase holds a character that cannot be typed when restoring; choose another.")
    scratch = TemporaryDirectory(prefix="footwork-backup-", ignore_cleanup_errors=True)
    try:
        file = Path(scratch.name) / "backup.zip"
        made = back_up(chats.settings.home, file, lambda: "" if form.no_secrets else form.passphrase)
    except BaseException:
        scratch.cleanup()
        raise
    told = {"holds": made.holds, "leftOut": len(made.left_out), "lacksKey": bool(made.vault_problem)}
    return _SentOnce(file, scratch, {"x-footwork-backup": json.dumps(told)})


class _SentOnce(FileResponse):
    """Deletes the file afterwards, also when the download breaks off."""

    def __init__(self, file: Path, folder: TemporaryDirectory[str], headers: dict[str, str]) -> None:
        super().__init__(file, headers=headers, media_type="application/zip", filename="footwork-backup.zip")
        self._folder = folder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await asyncio.to_thread(self._folder.cleanup)
