"""The routes behind those pages of Settings that are about the model, tokens, notifications, limits and storage."""

from fastapi import APIRouter

from footwork.web.api import limits, model_in_use, notifications, storage, tokens

router = APIRouter()
for _page in (limits, model_in_use, notifications, storage, tokens):
    router.include_router(_page.router)
