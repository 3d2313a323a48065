"""Puts every route of the admin's pages behind one check."""

from fastapi import APIRouter

from footwork.web.api.admin import accounts, approvals, health, spend
from footwork.web.api.dependencies import admins_only

router = APIRouter()
router.include_router(spend.for_everybody)
for _page in (accounts, approvals, health, spend):
    router.include_router(_page.router, prefix="/admin", dependencies=[admins_only("see or change this")])
