"""The server's side of the Model page: which model is in use, and why that one. `model_form.py` changes it."""

from fastapi import APIRouter

from footwork.core.errors import FootworkError
from footwork.models.choice import Choice, configured_choices
from footwork.store.saved_model import MODEL_FILE, remove_model
from footwork.web.api.dependencies import OwnChats, admins_only

router = APIRouter(prefix="/model-in-use")


@router.post("")
def describe(chats: OwnChats) -> object:
    settings, is_admin, problem = chats.settings, chats.user.is_admin, ""
    choices: list[Choice] = []
    try:
        choices = configured_choices(settings)
    except FootworkError as error:
        problem = str(error) if is_admin else "The model cannot be used as it is set up; tell an admin."
    return {
        "models": [
            {"name": each.model, "provider": each.service.label, "keyVariable": each.key_variable} for each in choices
        ],
        "isFixed": settings.model is not None,
        "isSaved": (settings.home / MODEL_FILE).exists(),
        "mayChange": is_admin,
        "problem": problem,
    }


@router.post("/remove", dependencies=[admins_only("remove the model")])
def remove(chats: OwnChats) -> object:
    remove_model(chats.settings.home)
    return describe(chats)
