"""Which models to use, and at which address: from FOOTWORK_MODEL, from the form, or from a key in the environment."""

import ipaddress
import json
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self
from urllib.parse import SplitResult, urlsplit

from pydantic import BaseModel, SecretStr

from footwork.core.errors import FootworkError, ModelSetupError
from footwork.core.private_files import write_private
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

_PADDING = " \t\r\n\"'“”‘’\u00a0\u200b\ufeff"
"""What comes along when a value is copied from a web page or quoted in a file."""
_OLLAMA_PORT = 11434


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
        service, model = self.service, self.model.strip(_PADDING)
        key = self.key.get_secret_value().strip(_PADDING).removeprefix("Bearer ").strip(_PADDING)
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
    if saved := saved_choice(settings):
        return [saved]
    # Only the first: pages must not go to a second company just because its key happens to be set.
    for provider in PROVIDERS:
        if provider.default_model and _first_set(provider.key_variables):
            return [_complete(Choice(provider.id, provider.default_model), settings)]
    return []


def selector_choices(settings: Settings) -> list[Choice]:
    """The models that pick the next speaker. Empty when the main model is to do that."""
    return _parse_list("FOOTWORK_SELECTOR_MODEL", settings.selector_model, settings)


def agent_choices(text: str, settings: Settings) -> list[Choice]:
    """The models that a team file names for one agent."""
    return _parse_list("An agent's model", text, settings)


def check_model_list(variable: str, text: str | None) -> None:
    """Only its form and its providers: a key may be set later."""
    for entry in _entries(variable, text):
        label = entry.service.label
        if not entry.model:
            raise ModelSetupError(f"No model is named for {label}; give the model's name.")


def _parse_list(variable: str, text: str | None, settings: Settings) -> list[Choice]:
    return [_complete(entry, settings) for entry in _entries(variable, text)]


def _entries(variable: str, text: str | None) -> list[Choice]:
    entries = (entry.strip(_PADDING) for entry in (text or "").split(","))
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
    address_in_environment = os.environ.get(_first_set(service.address_variables), "")
    usual_address = address_in_environment or (OPENAI if service is COMPATIBLE else service).default_address
    address = entry.address or usual_address

    def is_address(other: str) -> bool:
        return bool(other) and normal_address(service, other) == normal_address(service, address)

    variable = entry.key_variable or (_first_set(service.key_variables) if is_address(usual_address) else "")
    if variable:
        key = os.environ.get(variable, "")
        if not key.strip(_PADDING):
            raise ModelSetupError(f"{variable} is not set; set it to a key for {service.label}.")
        return replace(entry, key=SecretStr(key), address=address, key_variable=variable).checked()
    try:
        saved = saved_choice(settings)
    except ModelSetupError:
        saved = None  # The entry may need no key, and says so itself if it does.
    address_is_open = not (entry.address or address_in_environment)
    if saved and saved.service.label == service.label and (address_is_open or is_address(saved.address)):
        return replace(entry, key=saved.key, address=saved.address).checked()
    if entry.address and service.needs_key:
        raise ModelSetupError("A model with its own address= needs its own key; add key=VARIABLE after it.")
    return replace(entry, address=address).checked()


def _first_set(variables: tuple[str, ...]) -> str:
    return next((variable for variable in variables if os.environ.get(variable, "").strip(_PADDING)), "")


class _Saved(BaseModel):
    version: Literal[1]
    provider: str
    model: str
    key: SecretStr
    address: str


def _saved_path(settings: Settings) -> Path:
    return settings.home / "model.json"


def save_choice(settings: Settings, choice: Choice) -> None:
    choice = choice.checked()
    fields = {"version": 1, "provider": choice.provider, "model": choice.model, "address": choice.address}
    try:
        write_private(_saved_path(settings), json.dumps({**fields, "key": choice.key.get_secret_value()}, indent=2))
    except OSError as error:
        raise FootworkError(
            f"The choice of model could not be saved ({error.strerror}); check that you can write to {settings.home}."
        ) from error


def saved_choice(settings: Settings) -> Choice | None:
    path = _saved_path(settings)
    try:
        saved = _Saved.model_validate_json(path.read_bytes())
        return Choice(saved.provider, saved.model, saved.key, saved.address).checked()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, ModelSetupError):
        pass  # Raised below, outside this block, because a validation error quotes the file and so the key.
    raise ModelSetupError(
        f"The saved choice of model in {path} is damaged or from a newer Footwork; choose the model again."
    )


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
