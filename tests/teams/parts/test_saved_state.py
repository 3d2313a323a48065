import json
import random

import pytest
from autogen_core import Image
from autogen_core.model_context import ChatCompletionContextState
from autogen_core.models import AssistantMessage, UserMessage
from PIL import Image as PillowImage

from footwork.teams.parts.saved_state import UnfitStateError, fit_to_keep


def test_any_history_loads_again_with_its_words_and_without_pictures_or_secrets():
    chance = random.Random(17)

    def part():
        noise = Image(PillowImage.frombytes("RGB", (40, 40), chance.randbytes(4800)))
        return chance.choice([noise, "plain words", "it is hunter2", f"[Image: {noise.to_base64()}]"])

    for _ in range(30):
        messages = [UserMessage(content=[part() for _ in range(chance.randint(1, 4))], source="a") for _ in range(3)]
        state = ChatCompletionContextState(messages=[*messages, AssistantMessage(content="Done", source="b")])
        kept = json.dumps(fit_to_keep(state.model_dump(), lambda text: text.replace("hunter2", "…")))
        assert (len(kept) < 2500, "hunter2" in kept) == (True, False)
        assert kept.count("plain words") == state.model_dump_json().count("plain words")
        assert len(ChatCompletionContextState.model_validate(json.loads(kept)).messages) == 4


def test_what_is_not_json_is_refused():
    with pytest.raises(UnfitStateError, match="JSON"):
        fit_to_keep({"handle": object()}, str)
