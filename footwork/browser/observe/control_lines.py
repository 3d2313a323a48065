"""How one control or piece of text is written for the model."""

import re

from footwork.browser.observe.snapshot import Box, Item

# Zero-width and direction marks can hide words or disguise a ref. The joiners that scripts and emoji need are kept.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_LONGEST_LINE = 2000
_JOIN = "[\u200c\u200d]*"
_REF = re.compile(rf"(r{_JOIN}e{_JOIN}f)[\s\u200c\u200d\\]*[=＝]", re.IGNORECASE)
_BRACKETED_REF = re.compile(rf"[\[［【][\s\u200c\u200d]*{_REF.pattern}", re.IGNORECASE)
_WORD = re.compile(r"[^\w (),.-]")
_LONG_NUMBER = re.compile(r"(?<![\d+])[2-6](?:[ -]?\d){12,18}(?!\d)")


def without_cards(text: str) -> str:
    def hide(number: re.Match[str]) -> str:
        # Luhn's check tells a card from most order and parcel numbers.
        digits = [int(digit) for digit in reversed(number[0]) if digit.isdigit()]
        total = sum(digits[::2]) + sum(sum(divmod(digit * 2, 10)) for digit in digits[1::2])
        return number[0] if total % 10 else "(card number)"

    return _LONG_NUMBER.sub(hide, text)


def defused(text: str) -> str:
    """Text from a page, changed so that it cannot pass for a control's line."""
    visible = _INVISIBLE.sub("", text.encode(errors="replace").decode())
    return _BRACKETED_REF.sub("[ref ", visible)


def one_line(text: str, longest: int = _LONGEST_LINE) -> str:
    line = " ".join(defused(text).split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def quoted(text: str, longest: int = 300) -> str:
    return '"{}"'.format(one_line(text.replace("\n", " ⏎ "), longest).replace('"', "'"))


def state_of(control: Item) -> list[str]:
    """What the control holds. Focus, covers and hints are left out, since they do not show that anything was done."""
    state = [_WORD.sub("", flag) for flag in control.flags]
    if control.secret:
        state.append("filled (value hidden)" if control.filled else "empty")
    elif control.value:
        state.append(f"value={quoted(control.value)}")
    if control.error:
        state.append(f"error={quoted(control.error)}")
    return state


def centre_of(box: Box) -> str:
    return f"{(box[0] + box[2]) / 2:.0f},{(box[1] + box[3]) / 2:.0f}"


def by_hint(control: Item) -> str:
    """What to call a nameless control for the model."""
    context = f" in={quoted(control.context)}" if control.context else ""
    return f"{_WORD.sub('', control.role)} {'to' if control.role == 'link' else 'hint'}={quoted(control.hint)}{context}"


def line_of(item: Item) -> str:
    match item.kind:
        case "control":
            return _control_line(item)
        case "heading":
            return f"{'#' * min(max(item.level, 1), 6)} {one_line(item.text)}"
        case "code":
            return " ".join(defused(item.text).expandtabs(4).splitlines()).rstrip()[:_LONGEST_LINE]
        case "area":
            return f"({_WORD.sub('', item.role)}{f' {quoted(item.text)}' if item.text else ''})"
        case "end":
            return f"(end of {_WORD.sub('', item.role)})"
        case "picture" | "dialog":
            return f"({item.kind} {quoted(item.text)})"
        case "frame":
            more = f", more {' and '.join(item.flags)}" if item.flags else ""
            return f"(frame {quoted(item.text)}{more})"
        case "frame_end":
            return "(end of frame)"
    return one_line(item.text)


def _control_line(control: Item) -> str:
    words = [_WORD.sub("", control.role), quoted(control.name), *state_of(control)]
    if control.is_cut:
        words.append("(read has the rest)")
    if control.options:
        more = f" and {control.more_options} more" if control.more_options else ""
        words.append(f"options=({' | '.join(quoted(option)[1:-1] for option in control.options)}{more})")
    if control.hint:
        words.append(f"{'to' if control.role == 'link' else 'hint'}={quoted(control.hint)}")
    if control.context:
        words.append(f"in={quoted(control.context)}")
    if control.needs_place and control.box:
        words.append(f"at={centre_of(control.box)}")
    words += [state for state in ("focused", "covered") if getattr(control, state)]
    return f"{' '.join(words)} [ref={_WORD.sub('', control.ref)}]"
