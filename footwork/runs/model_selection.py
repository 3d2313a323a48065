"""Which models play a run: the person's own, or the tour's script."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress

from footwork.actions.search.services import SearchSettings
from footwork.actions.search_means import SearchMeans
from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.settings import Settings, load_settings
from footwork.demo.site.server import PracticeSite
from footwork.demo.tours import Tour
from footwork.models.choice import Choice, agent_choices, configured_choices, names_client, selector_choices
from footwork.models.protocol import Model
from footwork.models.provider_search import ProviderSearch, able_to_search
from footwork.models.retry_fallback import PATIENCE_SECONDS, SHORT_PATIENCE_SECONDS, BeforeRequest, open_model, preload
from footwork.models.scripted import ScriptedModel
from footwork.store.saved_search import SavedSearch
from footwork.teams.catalog import TeamFolder
from footwork.teams.spec import TeamSpec
from footwork.teams.team_models import Models

NO_MODEL = "No AI model is set; choose one in the chat, or set FOOTWORK_MODEL and its provider's key."
# Slow enough for a newcomer to follow.
_TOUR_SECONDS_PER_WORD = 0.04


class ModelSelection:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.practice = PracticeSite()
        self.saved_search = SavedSearch(settings.home)

    def choices(self) -> list[Choice]:
        """Empty when the settings are wrong: the run that needs them says so."""
        try:
            return configured_choices(self._settings)
        except FootworkError:
            return []

    def known_keys(self) -> list[str]:
        keys = [choice.key for choice in self.choices()]
        with suppress(FootworkError):
            keys += [choice.key for choice in selector_choices(self._settings)]
        with suppress(FootworkError):
            search = load_settings(SearchSettings)
            keys += [search.brave_key, search.tavily_key]
        return [*(key.get_secret_value() for key in keys), *self.saved_search.secrets]

    async def warm(self) -> None:
        await asyncio.to_thread(preload, self.choices())
        with suppress(FootworkError):
            # So that its key is known, and hidden if it is pasted into a chat.
            await asyncio.to_thread(self.saved_search.read)

    def search_means(self, team: TeamSpec, before: BeforeRequest) -> SearchMeans:
        """For a team whose models have opened. Blocks."""
        settings = self._settings
        named = [choice for each in team.everyone() if each.model for choice in agent_choices(each.model, settings)]
        uses_main = any(each.prompt and not each.model for each in team.everyone())
        able = able_to_search([*(self.choices() if uses_main else []), *named])
        return SearchMeans(self.saved_search, [ProviderSearch(each, settings.model_timeout, before) for each in able])

    @asynccontextmanager
    async def models(self, tour: Tour | None, folder: TeamFolder, before: BeforeRequest) -> AsyncIterator[Models]:
        if tour:
            yield Models(ScriptedModel(tour.script(self.practice.start()), _TOUR_SECONDS_PER_WORD))
            return
        team = folder.spec
        named = {each.model: agent_choices(each.model, self._settings) for each in team.everyone() if each.model}
        choices, cheaper = configured_choices(self._settings), selector_choices(self._settings)
        if not (choices or (named and all(each.model for each in team.everyone() if each.prompt))):
            raise ModelSetupError(NO_MODEL)
        await asyncio.to_thread(preload, [*choices, *cheaper])
        async with AsyncExitStack() as stack:

            def opened(each: list[Choice], patience: float = PATIENCE_SECONDS) -> Model:
                model = open_model(each, self._settings, before, patience)
                stack.push_async_callback(model.aclose)
                return model

            own: dict[str, Model] = {}
            for text, each in named.items():
                if each:
                    own[text] = opened(each)
                elif names_client(text):
                    from footwork.teams.foreign_model import open_client

                    own[text] = client = await open_client(folder.path, text, self._settings.model_timeout, before)
                    stack.push_async_callback(client.aclose)
            main = opened(choices) if choices or not own else next(iter(own.values()))
            yield Models(main, opened(cheaper, SHORT_PATIENCE_SECONDS) if cheaper else None, own, before)

    @asynccontextmanager
    async def main_model(self, before: BeforeRequest) -> AsyncIterator[Model]:
        """For one call outside a team."""
        choices = configured_choices(self._settings)
        if not choices:
            raise ModelSetupError(NO_MODEL)
        await asyncio.to_thread(preload, choices)
        async with aclosing(open_model(choices, self._settings, before)) as model:
            yield model

    def close(self) -> None:
        self.practice.stop()
