"""The Health page. It asks for each check by itself, so that a slow one holds up no other."""

import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from footwork.web.api.dependencies import JsonRoute, OwnChats

router = APIRouter(route_class=JsonRoute)


class Wanted(BaseModel):
    check: Literal["model", "model-test", "browser", "network", "sandbox", "database", "disk", "workers"]


@router.post("/health")
async def check(wanted: Wanted, chats: OwnChats) -> object:
    from footwork.app.admin.health import Checkup, Finding

    findings: list[Finding] = []
    checkup, settings = Checkup(findings.append), chats.settings
    match wanted.check:
        case "model" | "model-test":
            await checkup.models(settings, call=wanted.check == "model-test")
        case "browser":
            await checkup.browser(settings, chats.hub.browsers)
        case "network":
            await checkup.network()
        case "sandbox":
            await checkup.sandbox(settings)
        case "database":
            await asyncio.to_thread(checkup.database, settings)
        case "disk":
            await asyncio.to_thread(checkup.disk, settings)
        case "workers":
            await asyncio.to_thread(checkup.workers, chats.store)
    return {"findings": findings}
