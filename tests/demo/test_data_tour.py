import csv
import shutil
from collections import Counter

import pytest

from footwork.core.events import CodeRan, FileSaved, RunStarted
from footwork.demo.tours import TOURS
from tests.support.moves import finish

REQUEST = next(tour.request for tour in TOURS if tour.name == "data")


@pytest.fixture(autouse=True)
def without_pauses(monkeypatch):
    monkeypatch.setattr("footwork.runs.model_selection._TOUR_SECONDS_PER_WORD", 0)


@pytest.mark.needs("bwrap")
async def test_the_totals_are_those_of_the_downloaded_file(start, model):
    driver = start()
    # An earlier file with the same name must not be taken for the download.
    driver.chat.log.files.workspace.reserve("orders.csv").write_text("Region,Dollars\nNorth,1\n")
    ended = await driver.do(REQUEST)

    totals = Counter()
    for order in csv.DictReader(driver.chat.log.files.workspace.path("orders (2).csv").read_text().splitlines()):
        totals[order["Region"]] += int(order["Dollars"])
    assert ended.status == "done"
    assert f"All 120 orders come to **${totals.total():,}**" in ended.answer
    assert len(totals) == 4
    assert all(f"| {region} | ${dollars:,} |" in ended.answer for region, dollars in totals.items())
    chart = driver.seen(FileSaved)[-1]
    assert (chart.name, bool(chart.picture)) == ("orders-by-region.png", True)
    assert model.requests == []


async def test_with_no_sandbox_it_says_what_to_install(start, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name in ("bwrap", "docker", "podman") else which(name))
    driver = start()
    answer = (await driver.do(REQUEST)).answer
    assert answer.startswith("I downloaded the orders, but could not total or chart them.")
    assert "install" in answer.lower()
    assert "Write no more" not in answer
    assert driver.seen(CodeRan) == []


async def test_another_team_takes_a_tours_words_as_a_task(start, model):
    model.answer_with(finish("I have no browser."))
    driver = start(team="quick-code")
    assert (await driver.do(REQUEST)).answer == "I have no browser."
    assert driver.seen(RunStarted)[0].tour is None
