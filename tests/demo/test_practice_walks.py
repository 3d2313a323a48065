from datetime import date

import httpx
import pytest

from footwork.demo.site.pages import Booking
from footwork.demo.site.server import PracticeSite

FORM = {"name": "Chess & <Tea> Club", "walk": "Waterfall Trail", "date": "2099-05-02", "people": "3"}
ESCAPED_NAME = "Chess &amp; &lt;Tea&gt; Club"


def test_a_booking_is_recorded_and_confirmed(shop: PracticeSite, visitor: httpx.Client) -> None:
    page = visitor.post("/book", data=FORM | {"packed_lunch": "on"})
    [booking] = shop.bookings
    assert booking == Booking(booking.reference, FORM["name"], FORM["walk"], date(2099, 5, 2), 3, packed_lunch=True)
    for shown in (booking.reference, ESCAPED_NAME, "Saturday 2 May 2099", "$75"):
        assert shown in page.text


def test_each_booking_gets_its_own_reference(shop: PracticeSite, visitor: httpx.Client) -> None:
    visitor.post("/book", data=FORM)
    visitor.post("/book", data=FORM)
    first, second = shop.bookings
    assert first.reference != second.reference
    assert not first.packed_lunch


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("name", "  ", "Enter a name for the booking."),
        ("name", "x" * 81, "Enter a name of at most 80 characters."),
        ("walk", "Moon Walk", "Choose a walk."),
        ("date", "2099-02-30", "Enter the date of the walk."),
        ("date", "2001-01-01", "Choose today or a later date."),
        ("people", "9", "Enter a number from 1 to 8."),
        ("people", "1.5", "Enter a number from 1 to 8."),
    ],
)
def test_a_mistake_is_shown_at_its_field(
    shop: PracticeSite, visitor: httpx.Client, field: str, value: str, error: str
) -> None:
    page = visitor.post("/book", data=FORM | {field: value})
    assert page.status_code == 422
    assert f'id="{field}-error">{error}' in page.text
    assert page.text.count("aria-invalid") == 1
    assert shop.bookings == []


def test_a_refused_form_keeps_what_was_entered(visitor: httpx.Client) -> None:
    page = visitor.post("/book", data=FORM | {"people": "", "packed_lunch": "on"})
    for kept in (f'value="{ESCAPED_NAME}"', "selected>Waterfall Trail", 'value="2099-05-02"', '"checkbox" checked'):
        assert kept in page.text
