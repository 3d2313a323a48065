"""Values as the cards draw them."""

from collections.abc import Iterable

from footwork.core.event_wording import has_lines, hidden_first, remark_on, sides
from footwork.core.events import SentValue


def as_props(values: Iterable[SentValue]) -> list[dict[str, object]]:
    return [
        {
            "label": each.label,
            "sides": sides(each),
            "remark": remark_on(each),
            "isHidden": each.is_hidden,
            "hasLines": has_lines(each),
        }
        for each in hidden_first(values)
    ]
