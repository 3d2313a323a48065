"""A provider's address as people type or paste it, turned into the one that its SDK needs."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from footwork.core.errors import ModelSetupError
from footwork.models.providers import ANTHROPIC, AZURE, AZURE_CHAT, GEMINI, OLLAMA, Provider

_OLLAMA_PORT = 11434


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
