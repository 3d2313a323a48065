"""A spreadsheet cell's value, with the parts of its format that carry meaning: zeros, percent signs and units.

Nothing is rounded to fit the format, and dates are in ISO form, so that no value can be read in two ways.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$€£¥₹₩₽])')
_DIGIT_MASK = re.compile(r"[0 ()+-]*0")
# Excel keeps no more, and further digits are the noise of binary fractions.
_SIGNIFICANT_DIGITS = 15


def shown_value(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format.partition(";")[0])
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case date():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number(value: float, number_format: str) -> str:
    number = Decimal(value if isinstance(value, int) else f"{value:.{_SIGNIFICANT_DIGITS}g}")
    mask = _LITERAL.sub(_literal, number_format)
    if _DIGIT_MASK.fullmatch(mask) and number >= 0 and number == int(number):
        return _fill(mask, str(int(number)))
    code = _LITERAL.sub(lambda literal: "\0" * len(_literal(literal)), number_format)
    places = [index for index, character in enumerate(code) if character in "0#?"]
    # Trailing commas show thousands or millions, whose unit would be wrong beside the whole number.
    if not places or code[places[-1] + 1 :].startswith(","):
        return f"{number:f}"
    if "%" in code:
        number = number.scaleb(2)
    whole, _, fraction = f"{abs(number):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(len("".join(re.findall(r"\.(0*)", code)[:1])), "0")
    before, after = mask[: places[0]], mask[places[-1] + 1 :]
    return f"{'-' if number < 0 else ''}{before.lstrip()}{whole}{'.' if fraction else ''}{fraction}{after}".strip()


def _literal(found: re.Match[str]) -> str:
    return "".join(filter(None, found.groups()))


def _fill(mask: str, digits: str) -> str:
    """Postcodes, account numbers and the like, as in 00000-0000."""
    digits = digits.zfill(mask.count("0"))
    spare = len(digits) - mask.count("0")
    return mask.replace("0", "{}").format(digits[: spare + 1], *digits[spare + 1 :])
