"""Booking a guided walk: the form, its checks and the confirmation."""

from dataclasses import dataclass
from datetime import date

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from footwork.demo.site.pages import Booking, new_reference, number_up_to, read_form, records_of, render

MOST_PEOPLE = 8
LONGEST_NAME = 80


@dataclass(frozen=True)
class Walk:
    name: str
    grade: str
    kilometres: int
    hours: int
    starts: str
    dollars_each: int


_WALKS = (
    Walk("Lakeside Loop", "Easy", kilometres=5, hours=2, starts="10:00", dollars_each=15),
    Walk("Waterfall Trail", "Moderate", kilometres=9, hours=4, starts="9:00", dollars_each=25),
    Walk("Sunrise Summit", "Hard", kilometres=14, hours=6, starts="4:30", dollars_each=40),
)
WALKS = {walk.name: walk for walk in _WALKS}


async def show_form(request: Request) -> Response:
    return _form_page(request, entered={}, errors={})


async def book(request: Request) -> Response:
    entered = await read_form(request)
    if errors := _mistakes_in(entered):
        return _form_page(request, entered, errors)
    booking = Booking(
        reference=new_reference("WALK"),
        name=entered["name"],
        walk=entered["walk"],
        day=date.fromisoformat(entered["date"]),
        people=int(entered["people"]),
        packed_lunch="packed_lunch" in entered,
    )
    records_of(request).bookings.append(booking)
    return RedirectResponse(f"/book/{booking.reference}", 303)


async def show_booking(request: Request) -> Response:
    for booking in records_of(request).bookings:
        if booking.reference == request.path_params["reference"]:
            return render(request, "booked.html", booking=booking, walk=WALKS[booking.walk])
    raise HTTPException(404)


def _mistakes_in(entered: dict[str, str]) -> dict[str, str]:
    errors = {}
    if not entered.get("name"):
        errors["name"] = "Enter a name for the booking."
    elif len(entered["name"]) > LONGEST_NAME:
        errors["name"] = f"Enter a name of at most {LONGEST_NAME} characters."
    if entered.get("walk") not in WALKS:
        errors["walk"] = "Choose a walk."
    try:
        if date.fromisoformat(entered.get("date", "")) < date.today():
            errors["date"] = "Choose today or a later date."
    except ValueError:
        errors["date"] = "Enter the date of the walk."
    if number_up_to(MOST_PEOPLE, entered.get("people", "")) is None:
        errors["people"] = f"Enter a number from 1 to {MOST_PEOPLE}."
    return errors


def _form_page(request: Request, entered: dict[str, str], errors: dict[str, str]) -> Response:
    return render(
        request,
        "book.html",
        status=422 if errors else 200,
        walks=_WALKS,
        most_people=MOST_PEOPLE,
        today=date.today(),
        entered=entered,
        errors=errors,
    )


ROUTES = [
    Route("/book", show_form),
    Route("/book", book, methods=["POST"]),
    Route("/book/{reference}", show_booking),
]
