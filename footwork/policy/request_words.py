"""What a request says of itself: in its address, the names of its values, and its GraphQL."""

import re
from urllib.parse import unquote, urlsplit

from footwork.policy.outgoing import Outgoing


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_COMMANDS = _set(
    "buy purchase pay delete remove destroy unsubscribe confirm cancel transfer approve send publish donate"
)
_VERBS = _COMMANDS | _set(
    "create update save autosave add insert edit submit subscribe upload checkout charge reserve register signup"
    " vote follow invite place set mutation archive revoke reset rename move toggle mark"
)
_NOUNS = _set(
    "order orders book booking bookings payment payments comment comments message messages post posts cart basket"
    " draft drafts account profile settings reservation reservations subscription subscriptions alert alerts"
)
_READS = _set(
    "search searches msearch find filter filters query queries lookup suggest suggestion suggestions autocomplete"
    " typeahead autosuggest results list get fetch load read browse facets paginate more count preview validate"
    " availability poll heartbeat ping keepalive status recommendations csrf xsrf"
)
_TELEMETRY = _set(
    "analytics telemetry collect beacon track tracking metrics stats rum log logs logging pageview impression"
    " impressions vitals envelope csp"
)
_COLLECTORS = re.compile(
    r"(?:^|\.)(?:google-analytics\.com|analytics\.google\.com|doubleclick\.net|googletagmanager\.com|segment\.io"
    r"|mixpanel\.com|amplitude\.com|hotjar\.(?:com|io)|clarity\.ms|nr-data\.net|ingest\.(?:\w+\.)?sentry\.io"
    r"|browser-intake-datadoghq\.com|cloudflareinsights\.com|bat\.bing\.com|i\.posthog\.com)$"
)
_SEARCH_KEYS = _set("q query search term keyword keywords filter filters sort page offset cursor limit facet facets")
_PAYLOAD_KEYS = _set("amount qty quantity iban recipient payee password passwd card cvv cvc comment")
_OPERATION_KEY = re.compile(r"(?:^|[._-])(?:action|op|operation|operationname|method|cmd|command|do|intent)$", re.I)
_CONSENT = re.compile(r"consent|cookie|gdpr|ccpa|\bcmp\b|privacy|necessary|marketing|analytics|tracking", re.I)
_GRAPHQL_KEYS = _set("query variables operationName extensions id")
_GRAPHQL_NOISE = re.compile(r'"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*"|#[^\n\r]*', re.S)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]


def _path(request: Outgoing) -> list[str]:
    return words_in(unquote(urlsplit(request.url).path))


def _operation(request: Outgoing) -> list[str]:
    return [word for name, value in request.values if _OPERATION_KEY.search(name) for word in words_in(value[:80])]


def _last_keys(request: Outgoing) -> set[str]:
    return {word for name, value in request.values if value for word in words_in(name.rpartition(".")[2])}


def says_it_writes(request: Outgoing, *, but_for: frozenset[str] = frozenset()) -> bool:
    """A noun counts only when it comes last: /orders/search looks something up, and /search/orders may not."""
    words = _path(request) + _operation(request)
    telling = [word for word in words if word in _NOUNS | _READS | _TELEMETRY]
    is_getter = any(word in ("get", "list", "load", "fetch") for word in telling)
    is_mutation = any(re.search(r"\bmutation\b[^{]*\{", value[:2000]) for _, value in request.values)
    flags = {name.rpartition(".")[2].lower() for name, _ in request.values}
    return bool(
        request.method.upper() not in ("GET", "HEAD", "POST")
        or is_mutation
        or (_VERBS - but_for).intersection(words)
        or (telling and telling[-1] in _NOUNS - but_for and not is_getter)
        or (_COMMANDS - but_for) & flags
        or _PAYLOAD_KEYS & _last_keys(request)
    )


def says_it_reads(request: Outgoing) -> bool:
    return bool(_READS.intersection(_path(request) + _operation(request)))


def has_only_search_keys(request: Outgoing) -> bool:
    keys = [set(words_in(name)) for name, _ in request.values if not is_token_name(name)]
    return bool(keys) and all(each & _SEARCH_KEYS for each in keys)


def has_search_keys(request: Outgoing) -> bool:
    return any(_SEARCH_KEYS.intersection(words_in(name)) for name, _ in request.values)


def is_telemetry(request: Outgoing) -> bool:
    names = {name.rpartition(".")[2].lower() for name, _ in request.values}
    is_event = bool({"event", "events"} & set(_path(request))) and bool({"event", "events", "event_name"} & names)
    return is_event or bool(_TELEMETRY.intersection(_path(request)))


def goes_to_a_collector(request: Outgoing) -> bool:
    return bool(_COLLECTORS.search(urlsplit(request.url).hostname or ""))


def is_about_consent(request: Outgoing) -> bool:
    mentioned = _CONSENT.search(" ".join([request.url, *(name for name, _ in request.values)]))
    return bool(mentioned) and not says_it_writes(request, but_for=_set("save set update submit confirm settings"))


def is_token_name(name: str) -> bool:
    return bool(
        re.search(r"csrf|xsrf|authenticity|nonce|^_token$|^__(?:view|event(?:val)|request)|captcha", name, re.I)
    )


def is_graphql_query(request: Outgoing) -> bool:
    """Every operation in it must be a query. A stored one shows only its name, which has to do."""
    if any(name == "query" for name, _ in request.query):
        return False
    operations = request.json if isinstance(request.json, list) else [request.json]
    if "graphql" in request.content_type:
        operations = [(("query", request.body.decode(errors="replace")),)]
    return bool(operations) and all(isinstance(each, tuple) and _is_query(each) for each in operations)


def _is_query(pairs: tuple[tuple[str, object], ...]) -> bool:
    given = dict(pairs)
    if len(given) != len(pairs) or not set(given) <= _GRAPHQL_KEYS:
        return False
    if isinstance(document := given.get("query"), str):
        bare = _GRAPHQL_NOISE.sub(" ", document)
        return bool(re.match(r"\s*(?:\{|(?:query|fragment)\b[^{]*\{)", bare)) and not re.search(r"\bmutation\b", bare)
    name = words_in(str(given.get("operationName", "")))
    return bool(_READS.intersection(name)) and not _VERBS.intersection(name)


def address_commits(request: Outgoing) -> bool:
    """Such as /unsubscribe?user=7, /items/3/delete or ?action=buy: a command, with something to apply it to."""
    segments = [each.lower().partition(".")[0] for each in urlsplit(request.url).path.split("/") if each]
    has_object = bool(request.query) or any(each.isdigit() for each in segments)
    last = next((each for each in reversed(segments) if not each.isdigit()), "")
    return (has_object and last in _COMMANDS) or bool(_COMMANDS.intersection(_operation(request)))


def is_part_of_a_page(request: Outgoing) -> bool:
    return bool(re.search(r"\.(?:js|mjs|css|svg|png|jpe?g|webp|ico|woff2?|wasm|map)$", urlsplit(request.url).path))
