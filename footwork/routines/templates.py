"""Text with gaps: {{Name}} stands for an input, and {{*}} for anything."""

import re
import unicodedata
from collections.abc import Mapping

ANYTHING = "{{*}}"
GAP = re.compile(r"\{\{([^{}]*)\}\}")


def key_of(name: str) -> str:
    """The same for "First name", "first_name" and "FIRSTNAME"."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_.:*-]+", "", folded) or folded


def gap(name: str) -> str:
    return "{{" + name + "}}"


def names_in(template: str) -> list[str]:
    return [name.strip() for name in GAP.findall(template) if name.strip() != "*"]


def filled(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in a value stay text. The values go by `key_of` their names."""
    return GAP.sub(lambda found: values.get(key_of(found[1]), "…"), template)


def plain(text: str) -> str:
    """A label's colon and its star for "required" are not part of its name."""
    return " ".join(text.split()).rstrip(":：* ") or text.strip()


def pattern(template: str, values: Mapping[str, str], anything: str = ".*") -> str:
    """A regular expression that Python and JavaScript read alike."""
    parts = GAP.split(template)
    for place in range(1, len(parts), 2):
        parts[place] = "\0" if parts[place].strip() == "*" else values[key_of(parts[place])].replace("\0", "")
    escaped = re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", plain("".join(parts)))
    return re.sub("\0(?: ?\0)*", lambda _: anything, escaped)


def quick_pattern(template: str, values: Mapping[str, str], anything: str = ".*") -> str:
    """For Python alone, where trying every way to fill many gaps would hold up every chat. The first way will do."""
    first, *others = pattern(template, values, "\0").split("\0")
    middle = "".join(f"(?>{anything}?{each})" for each in others[:-1])
    return first + middle + "".join(f"{anything}?{last}" for last in others[-1:])


def fits(template: str, values: Mapping[str, str], text: str, anything: str = ".*") -> bool:
    return re.fullmatch(quick_pattern(template, values, anything), plain(text), re.IGNORECASE) is not None
