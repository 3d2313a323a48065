"""Which models to use, and at which address: from FOOTWORK_MODEL, from the form, or from a key in the environment."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import SplitResult, urlsplit

from pydantic import SecretStr

from footwork.core.errors import ModelSetupError
from footwork.core.settings import Settings
from footwork.models.providers import (
    ANTHROPIC,
    AZURE,
    AZURE_CHAT,
    BY_PREFIX,
    COMPATIBLE,
    GEMINI,
    OLLAMA,
    OPENAI,
    OPENROUTER,
    PROVIDERS,
    Provider,
)
from footwork.store.saved_model import SavedModel, read_model, save_model
from footwork.store.vault_keys import VaultError

PADDING = " \t\r\n\"'“”‘’\u00a0\u200b\ufeff"
"""What comes along when a value is copied from a web page or quoted in a file."""
_OLLAMA_PORT = 11434
_CLIENT = re.compile(r"[\w-]+(\.[\w-]+)*\.json|[\w-]+\.py:\w+|[^\W\d]\w*(\.[^\W\d]\w*)+(:\w+)?")


@dataclass(frozen=True)
class Choice:
    provider: str
    model: str = ""
    key: SecretStr = field(default_factory=lambda: SecretStr(""))
    address: str = ""
    """Empty for the provider's default."""
    key_variable: str = ""
    """The environment variable that the key came from, if any."""

    @property
    def service(self) -> Provider:
        if self.provider not in BY_PREFIX:
            known = ", ".join(dict.fromkeys(provider.id for provider in BY_PREFIX.values()))
            raise ModelSetupError(
                f"Footwork knows no model provider called '{self.provider[:16]}'; use one of {known}."
            )
        return BY_PREFIX[self.provider]

    def checked(self, *, needs_model: bool = True) -> Self:
        """The same choice, tidied and with its address filled in; or a ModelSetupError."""
        service, model = self.service, self.model.strip(PADDING)
        key = self.key.get_secret_value().strip(PADDING).removeprefix("Bearer ").strip(PADDING)
        address = normal_address(service, self.address)
        if not key and (service.needs_key or address == OPENAI.default_address):
            variable = self.key_variable or service.key_variables[0]
            raise ModelSetupError(f"The key for {service.label} is missing; enter it, or set {variable}.")
        if re.search(r"[^!-~]", key):
            raise ModelSetupError(
                f"The key {f'in {self.key_variable}' if self.key_variable else f'for {service.label}'} has a space, "
                "a line break or an unusual character inside it; copy it again."
            )
        if needs_model and not model:
            raise ModelSetupError(f"No model is named for {service.label}; give the model's name.")
        if needs_model and service is OPENROUTER and "/" not in model:
            raise ModelSetupError(f"OpenRouter's model names start with their maker; try {service.default_model}.")
        return replace(self, provider=service.id, model=model, key=SecretStr(key), address=address)


def configured_choices(settings: Settings) -> list[Choice]:
    """The model to use, then its fallbacks. Empty when nothing is set."""
    if listed := _parse_list("FOOTWORK_MODEL", settings.model, settings):
        return listed
    try:
        if saved := saved_choice(settings):
            return [saved]
    except ModelSetupError:
        # Where the saved key is not to be had, as under cron or after a restore, the provider's variable stands in.
        if (keyless := _saved_if_whole(settings)) and _first_set(keyless.choice.service.key_variables):
            return [_complete(keyless.choice, settings)]
        raise
    return [_complete(found, settings)] if (found := _by_key_in_environment()) else []


def _by_key_in_environment() -> Choice | None:
    # Only the first: pages must not go to a second company just because its key happens to be set.
    with_key = (each for each in PROVIDERS if each.default_model and _first_set(each.key_variables))
    return next((Choice(each.id, each.default_model) for each in with_key), None)


def selector_choices(settings: Settings) -> list[Choice]:
    """The models that pick the next speaker. Empty when the main model is to do that."""
    return _parse_list("FOOTWORK_SELECTOR_MODEL", settings.selector_model, settings)


def names_client(model: str | None) -> bool:
    """Whether an agent's model is an AutoGen client, and so code. No provider's prefix has a dot."""
    return bool(_CLIENT.fullmatch(model or ""))


def agent_choices(text: str, settings: Settings) -> list[Choice]:
    """The models that a team file names for one agent. Empty if it names a client."""
    return [] if names_client(text) else _parse_list("An agent's model", text, settings)


def check_model_list(variable: str, text: str | None) -> None:
    """Only its form and its providers: a key may be set later."""
    for entry in _entries(variable, text):
        label = entry.service.label
        if not entry.model:
            raise ModelSetupError(f"No model is named for {label}; give the model's name.")


def _parse_list(variable: str, text: str | None, settings: Settings) -> list[Choice]:
    return [_complete(entry, settings) for entry in _entries(variable, text)]


def _entries(variable: str, text: str | None) -> list[Choice]:
    entries = (entry.strip(PADDING) for entry in (text or "").split(","))
    return [_parse_entry(variable, entry) for entry in entries if entry]


def _parse_entry(variable: str, entry: str) -> Choice:
    """Read `provider:name [key=VARIABLE] [address=URL]`. Errors never repeat it, as it may hold a pasted key."""
    prefix, colon, rest = entry.partition(":")
    if not colon:
        raise ModelSetupError(f"{variable} must name the provider first; write it like openai:{OPENAI.default_model}.")
    name, *words = rest.split() or [""]
    options = {option: value for option, _, value in (word.partition("=") for word in words)}
    if not options.keys() <= {"key", "address"} or not all(options.values()):
        raise ModelSetupError(
            f"{variable} has something unexpected after a model's name; "
            "put commas between models, and add only key=VARIABLE or address=URL."
        )
    if "key" in options and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", options["key"]):
        raise ModelSetupError(f"In {variable}, follow key= with the name of a variable in capitals, not with the key.")
    return Choice(prefix.strip().lower(), name, address=options.get("address", ""), key_variable=options.get("key", ""))


def _complete(entry: Choice, settings: Settings) -> Choice:
    """Find the entry's address and key. A key goes only to the address that it was set or saved for."""
    service = entry.service
    address_in_environment = environment_address(service)
    usual_address = address_in_environment or (OPENAI if service is COMPATIBLE else service).default_address
    address = entry.address or usual_address

    def is_address(other: str) -> bool:
        return bool(other) and normal_address(service, other) == normal_address(service, address)

    variable = entry.key_variable or (_first_set(service.key_variables) if is_address(usual_address) else "")
    if variable:
        key = os.environ.get(variable, "")
        if not key.strip(PADDING):
            raise ModelSetupError(f"{variable} is not set; set it to a key for {service.label}.")
        return replace(entry, key=SecretStr(key), address=address, key_variable=variable).checked()
    # If that is damaged, the entry may need no key, and says so itself if it does.
    saved = _saved_if_whole(settings)
    address_is_open = not (entry.address or address_in_environment)
    if saved and saved.choice.service.label == service.label and (address_is_open or is_address(saved.choice.address)):
        return replace(entry, key=saved.key(), address=saved.choice.address).checked()
    if entry.address and service.needs_key:
        raise ModelSetupError("A model with its own address= needs its own key; add key=VARIABLE after it.")
    return replace(entry, address=address).checked()


def environment_address(provider: Provider) -> str:
    return os.environ.get(_first_set(provider.address_variables), "")


def _first_set(variables: tuple[str, ...]) -> str:
    return next((variable for variable in variables if os.environ.get(variable, "").strip(PADDING)), "")


class _Saved:
    """The saved choice. Its key is opened only when needed, since that may ask the keyring."""

    def __init__(self, stored: SavedModel, settings: Settings) -> None:
        self._stored, self._home = stored, settings.home
        choice = Choice(stored.provider, stored.model)
        self.choice = replace(choice, address=normal_address(choice.service, stored.address))

    def key(self) -> SecretStr:
        try:
            return SecretStr(self._stored.open_key(self._home))
        except VaultError as error:
            service = self.choice.service
            variables = service.key_variables[:1] + (service.address_variables[:1] if service.needs_address else ())
            raise ModelSetupError(
                f"{error} Or enter the key for {service.label} again, or set {' and '.join(variables)}."
            ) from None

    def with_key(self) -> Choice:
        return replace(self.choice, key=self.key())


def _saved_if_whole(settings: Settings) -> _Saved | None:
    with suppress(ModelSetupError):
        if stored := read_model(settings.home):
            return _Saved(stored, settings)
    return None


def save_choice(settings: Settings, choice: Choice) -> None:
    choice = choice.checked()
    stored = SavedModel(provider=choice.provider, model=choice.model, address=choice.address, key=choice.key)
    save_model(settings.home, stored)


def saved_choice(settings: Settings) -> Choice | None:
    stored = read_model(settings.home)
    return _Saved(stored, settings).with_key().checked() if stored else None


def choice_to_show(settings: Settings) -> Choice | None:
    """What the form opens on. It has a key only if one is saved and can be opened."""
    if saved := _saved_if_whole(settings):
        with suppress(ModelSetupError):
            return saved.with_key()
        return saved.choice
    if found := _by_key_in_environment():
        with suppress(ModelSetupError):
            return replace(found, address=_complete(found, settings).address)
    return found


def with_saved_key(choice: Choice, settings: Settings) -> Choice:
    """For a form whose key is left empty. Another provider, or another address, does not get the saved one."""
    saved = None if choice.key.get_secret_value().strip(PADDING) else _saved_if_whole(settings)
    asked_for = (choice.service.label, normal_address(choice.service, choice.address))
    if saved and (saved.choice.service.label, saved.choice.address) == asked_for:
        # A server that needs no key can still be chosen while the saved one cannot be opened.
        with suppress(*() if choice.service.needs_key else (ModelSetupError,)):
            return replace(choice, key=saved.key())
    return choice


def normal_address(provider: Provider, typed: str) -> str:
    """Equal addresses come out as equal text, which is how a saved key is tied to its address."""
    typed = typed.strip().strip("\"'") or provider.default_address
    if not typed:
        raise ModelSetupError(
            f"The address for {provider.label} is missing; enter it, or set {provider.address_variables[0]}."
        )
    try:
        url = _split(provider, typed)
    except ValueError:
        # The text is not repeated, since a key pasted into the wrong field would end up here.
        raise ModelSetupError(
            f"The address for {provider.label} is not a plain web address; write it like https://example.com/v1."
        ) from None
    # 0.0.0.0 tells a server where to listen, and is no place to connect to.
    host = re.sub(r"^0\.0\.0\.0(?=:|$)", "127.0.0.1", url.netloc.lower())
    return f"{url.scheme}://{host}{_api_path(provider, url.path.rstrip('/'))}"


def _split(provider: Provider, typed: str) -> SplitResult:
    url = urlsplit(typed if "://" in typed else f"http://{typed}")
    if url.scheme not in ("http", "https") or url.port == 0 or "@" in url.netloc or re.search(r"[^!-~]", typed):
        raise ValueError
    if not re.fullmatch(r"[\w.:-]+", url.hostname or ""):
        raise ValueError
    if "://" in typed:
        return url
    if provider is OLLAMA:
        return url if url.port else url._replace(netloc=f"{url.netloc.rstrip(':')}:{_OLLAMA_PORT}")
    return url if is_local(url.geturl()) else url._replace(scheme="https")


def _api_path(provider: Provider, path: str) -> str:
    if provider in (AZURE, AZURE_CHAT):
        # The portal shows the address of one operation, of which only the resource is wanted.
        return path if path.endswith("/v1") else re.sub(r"/*/openai(/.*)?$", "", path)
    if provider in (ANTHROPIC, GEMINI):
        return re.sub(r"(/+v1(beta)?(/messages)?)+$", "", path)
    path = re.sub(r"(/+(chat/completions|responses))+$", "", path)
    return re.sub(r"/(v1|api)$", "", path) + "/v1" if provider is OLLAMA else path


def is_local(address: str) -> bool:
    """Whether it is on this computer or its own network, going by the name alone."""
    host = urlsplit(address).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".lan"))
