"""The security headers that every response carries."""

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send


def is_static(path: str) -> bool:
    """Whether what is at this path is the same for every user."""
    return path.startswith(("/assets/", "/public/", "/avatars/")) or path in ("/logo", "/favicon")


def protected(send: Send, origin: str, path: str) -> Send:
    """Wraps `send`, so that it adds them."""

    async def send_protected(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in _protections(origin).items():
                headers.setdefault(name, value)
            if not is_static(path):
                # So that the browser has nothing to show to whoever signs in next, not even with Back.
                headers.setdefault("cache-control", "no-store")
                headers.add_vary_header("cookie")
        await send(message)

    return send_protected


def _protections(origin: str) -> dict[str, str]:
    policy = (
        "default-src 'self'",
        # Chainlit compiles custom elements in the page.
        "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        f"connect-src 'self' ws{origin.removeprefix('http')}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    )
    return {
        "content-security-policy": "; ".join(policy),
        "cross-origin-opener-policy": "same-origin",
        "cross-origin-resource-policy": "same-origin",
        "referrer-policy": "same-origin",
        "x-content-type-options": "nosniff",
        "x-dns-prefetch-control": "off",
    }
