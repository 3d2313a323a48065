import csv
import random
from datetime import date, timedelta

import pytest

from footwork.core.events import ActionDone, FileSaved, PersonSaid, RunEnded, RunStarted
from footwork.demo.booking_tour import corrections_in, next_day_called
from footwork.demo.old_tours import OldTours
from footwork.demo.sheet_tour import ROUTINE, ROUTINES
from footwork.demo.site.walks import _mistakes_in
from footwork.demo.tours import TOURS, tour_named
from footwork.policy.practice_site import PRACTICE_SITE
from footwork.routines.describe import summarize
from footwork.routines.practice import off_old_ports
from footwork.routines.record.save import read_routine
from footwork.routines.replay.work import begin_routine
from footwork.runs.crash_recovery import last_address
from footwork.web.render.transcript import Transcript
from tests.support.moves import until

BUNDLED = ROUTINES / f"{ROUTINE}.yaml"
LUNCH, PEOPLE = "Add a packed lunch", "Number of people"


@pytest.fixture
def newcomer(start, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("FOOTWORK_MODEL")
    monkeypatch.setattr("footwork.runs.model_selection._TOUR_SECONDS_PER_WORD", 0)
    return start()


def bookings(driver):
    found = driver.chats.model_selection.practice.bookings
    return [(each.name, each.walk, each.people, each.packed_lunch) for each in found]


async def card(driver):
    await until(lambda: driver.chat.approvals.pending or not driver.chat.run)
    return driver.chat.approvals.pending


async def test_the_form_tour_takes_corrections_at_its_card_and_names_the_site(newcomer):
    chat = newcomer.chat
    await chat.say(tour_named("book").request)
    await newcomer.asked()
    for message in ("3", "What is the weather in Leeds?"):
        await chat.say(message)
        assert (await card(newcomer)).origin == PRACTICE_SITE
    await chat.say("Make it 4 people, not 3, on the lakeside loop and without lunch. The name is Sam Hill")
    asked = await card(newcomer)
    assert bookings(newcomer) == []
    prices = [each.value for each in asked.values if "$" in each.value]
    assert prices == ["Lakeside Loop: $15 each", "Waterfall Trail: $25 each", "Sunrise Summit: $40 each"]
    chat.approvals.answer(asked.id, "approved")

    assert "Total: $60" in (await newcomer.ended()).answer
    assert bookings(newcomer) == [("Sam Hill", "Lakeside Loop", 4, False)]
    stored = "".join(event.model_dump_json() for event in chat.history())
    assert (stored.count("I am only a script"), "127.0.0.1" in stored) == (1, False)


async def test_the_sheet_tour_books_each_row_and_leaves_no_routine(newcomer):
    chat, before = newcomer.chat, BUNDLED.read_bytes()
    newcomer.decide("approved")
    chat.log.files.workspace.reserve("guests.csv").write_text("Name\nThe person's own\n", encoding="utf-8")
    await chat.say(tour_named("sheet").request)
    await newcomer.asked()
    await chat.pressed("Start")
    await until(lambda: bookings(newcomer))
    await newcomer.asked()
    await chat.pressed(chat.question.choices[0])

    assert (await newcomer.ended()).answer.startswith("4 of 4 rows done.")
    assert bookings(newcomer) == [
        ("Ada Brook", "Lakeside Loop", 2, True),
        ("Ben Stone", "Waterfall Trail", 4, False),
        ("Cleo Fern", "Sunrise Summit", 1, True),
        ("Dev Marsh", "Lakeside Loop", 6, False),
    ]
    results = chat.log.files.workspace.path(newcomer.seen(FileSaved)[-1].name).read_text(encoding="utf-8-sig")
    references = [each.reference for each in newcomer.chats.model_selection.practice.bookings]
    assert [row["Booking reference"] for row in csv.DictReader(results.splitlines())] == references
    assert (newcomer.chats.library.names(), BUNDLED.read_bytes()) == ([], before)

    # A message ends it, and nothing points at a button that is not there.
    await chat.say(tour_named("sheet").request)
    await newcomer.asked()
    await chat.stop(cause="message")
    assert "Continue" not in newcomer.seen(RunEnded)[-1].answer


async def test_a_routine_that_has_the_sites_older_name_still_runs(newcomer):
    routine = read_routine(BUNDLED.read_text(encoding="utf-8").replace(PRACTICE_SITE, "http://practice-site.invalid"))
    newcomer.chats.library.save(routine)
    newcomer.decide("approved")
    await begin_routine(newcomer.chat, routine, routine.examples | {"Date": date.today().isoformat()}, {})
    assert (await newcomer.ended()).status == "done"
    assert bookings(newcomer) == [("Footwork tour", "Waterfall Trail", 3, True)]


@pytest.mark.parametrize(
    ("site", "is_named"),
    [(PRACTICE_SITE, True), (f"{PRACTICE_SITE}.shop.example", False), (f"{PRACTICE_SITE}:81", False)],
)
def test_no_other_site_is_called_the_practice_site(site, is_named):
    routine = read_routine(BUNDLED.read_text(encoding="utf-8").replace(PRACTICE_SITE, site))
    assert ("the practice site" in summarize(routine)) == is_named


@pytest.mark.parametrize(
    ("message", "changes"),
    [
        ("make it four", {PEOPLE: "4"}),
        ("Change it from 3 to 5 people", {PEOPLE: "5"}),
        ("No, 2 people with lunch", {PEOPLE: "2", LUNCH: "yes"}),
        ("I don't want the packed lunch", {LUNCH: "no"}),
        ("Sunrise Summit instead of the Waterfall Trail", {"Walk": "Sunrise Summit"}),
        ("Sunday, not Saturday", {"Date": next_day_called("sunday").isoformat()}),
        ("change the name to Ana Lima and 2 people", {"Name": "Ana Lima", PEOPLE: "2"}),
        ("on 5 March", {}),
        ("12 people on 2001-01-01", {}),
    ],
)
def test_corrections(message, changes):
    assert corrections_in(message) == changes


def test_no_correction_makes_a_form_that_the_site_refuses():
    chance, tomorrow = random.Random(18), str(date.today() + timedelta(days=1))
    words = (
        f"name is to , . not 0 4 9 -2 ² 2.5 two lunch loop summit sunday 2001-02-30 1999-01-01 {tomorrow} “ ”".split()
    )
    fields = {"Name": "name", "Walk": "walk", "Date": "date", PEOPLE: "people", LUNCH: "packed_lunch"}
    form = {"name": "Ann", "walk": "Lakeside Loop", "date": tomorrow, "people": "1"}
    for _ in range(2000):
        message = " ".join(chance.choices([*words, "x" * 90], k=chance.randint(1, 6)))
        changes = {fields[label]: value for label, value in corrections_in(message).items()}
        assert _mistakes_in(form | changes) == {}, message


def opening(run, address):
    return ActionDone(run=run, agent="web_surfer", tool="navigate", title=f"Opened {address}", url=f"http://{address}/")


def test_an_old_tour_gets_the_name_and_no_other_run_or_site_does():
    old, other = "127.0.0.1:3675", "127.0.0.1:36755"
    events = [
        RunStarted(run="a", team="web", tour="shop"),
        opening("a", old),
        opening("a", other),
        RunEnded(run="a", status="done", answer=f"[Ember](http://{old}/shop/ember-lantern)"),
        RunStarted(run="b", team="web"),
        opening("b", old),
    ]
    named = list(map(OldTours().named, events))
    assert (named[1].title, named[1].url) == ("Opened practice-site.example", f"{PRACTICE_SITE}/")
    assert (named[2], named[5]) == (events[2], events[5])
    recorded = read_routine(BUNDLED.read_text(encoding="utf-8").replace(PRACTICE_SITE, f"http://{old}"))
    assert off_old_ports(recorded, events).sites == [PRACTICE_SITE]
    assert last_address(events[:2]) == f"{PRACTICE_SITE}/"
    transcript = Transcript("chat", offers_form=True)
    for event in events:
        transcript.apply(event)
    assert f"[Ember]({PRACTICE_SITE}/shop/ember-lantern)" in transcript.step_list.steps[events[3].id]["output"]


def test_each_tours_end_offers_the_next_and_only_the_latest_offer_stays():
    transcript = Transcript("chat", offers_form=True)

    def offers_after(tour, status, **more):
        for event in (
            PersonSaid(text="Go"),
            RunStarted(team="web", tour=tour),
            RunEnded(status=status, answer="End", **more),
        ):
            transcript.apply(event)
        return [each["props"] for each in transcript.step_list.elements.values() if each["name"] == "NextTour"]

    assert offers_after(None, "done") == []
    assert [offers_after(tour.name, "done")[0]["next"]["request"] for tour in TOURS[:-1]] == [
        tour.request for tour in TOURS[1:]
    ]
    assert offers_after(TOURS[-1].name, "done") == [{"next": None, "again": None}]
    assert offers_after(TOURS[-1].name, "stopped") == [{"next": None, "again": TOURS[-1].request}]
    assert len(offers_after(None, "failed", needs_model=True)) == 1
    assert offers_after(None, "done") == []
