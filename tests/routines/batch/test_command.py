import json
import os
import time

from footwork.core.events import RunEnded
from footwork.policy.logins import Login
from footwork.routines.batch.start import begin_rows
from footwork.routines.library import library_in
from footwork.routines.record.save import routine_from
from tests.support import clerking
from tests.support.django_site import PASSWORD, USER, DjangoSite
from tests.support.forking import start_footwork


def command(home, *arguments):
    return start_footwork(["routine", "run", *arguments, "--json"], env={**os.environ, "FOOTWORK_HOME": str(home)})


def ending(process):
    printed, _ = process.communicate(timeout=120)
    return json.loads(printed.splitlines()[-1])


async def test_django_gets_each_row_once_though_footwork_is_killed(start, model, tmp_path):
    with DjangoSite(tmp_path / "django") as site:
        driver = start()
        await driver.chats.saved_logins.save(Login(site.url, USER, PASSWORD))
        driver.decide("approved")
        model.play(lambda shown: clerking.add_customer(site, shown))
        await driver.do(clerking.task(site))
        routine = routine_from(driver.chat.history(), driver.seen(RunEnded)[-1].run, "Add")
        library_in(driver.chats.settings.home).save(routine)
        site.clear()
        wanted = clerking.customers(6)
        arguments = tmp_path / "home", "Add", "--rows", str(clerking.write_sheet(tmp_path / "new.csv", wanted)), "--yes"

        process = command(*arguments)
        while len(site.customers()) < 3:
            assert process.returncode is None, ending(process)
            time.sleep(0.002)  # noqa: ASYNC251  (nothing else is going on)
        process.kill()
        process.wait()
        ended = ending(command(*arguments))

        # The kill nearly always lands before Footwork has read the site's answer to the third row.
        statuses = [row["Footwork status"] for row in clerking.results(ended["files"][0])]
        in_doubt = [each for each, status in zip(wanted, statuses, strict=True) if status != "Done"]
        assert len(in_doubt) == statuses.count("Unknown") <= 1
        assert ended["status"] == ("needs_user" if in_doubt else "done")
        assert clerking.stored(site) in (wanted, [each for each in wanted if each not in in_doubt])


async def test_with_no_terminal_it_says_what_it_needs_and_never_repeats_a_file(start, register, keep_routine, tmp_path):
    keep_routine(home := tmp_path / "home")
    (sheet := tmp_path / "guests.csv").write_text("Who,Day\nBo,01/02/2024\nCy,03/04/2024\n")
    driver = start(attended=False, runs_once=True)
    columns, choices = {"Name": "who"}, {"dates in Day": "day-first"}

    async def unattended(*given):
        await begin_rows(driver.chat, library_in(driver.chats.settings.home).load("Add a guest"), sheet, {}, *given)
        return await driver.ended()

    for given, needed in (
        ([], '--column "Name='),
        ([columns], '--choose "dates in Day=day-first"'),
        ([columns, choices], "needs your approval"),
    ):
        ended = await unattended(*given)
        assert (ended.status, register.guests) == ("needs_user", [])
        assert needed in ended.answer

    answers = "--column", "Name=who", "--choose", "dates in Day=day-first"
    process = command(home, "add a guest", "--rows", str(sheet), "--yes", *answers)
    assert (ending(process)["answer"], process.returncode) == ("2 of 2 rows done.", 0)
    assert "An earlier batch had sent 2" in (await unattended(columns, choices)).answer
    assert register.guests == [("Bo", "2024-02-01"), ("Cy", "2024-04-03")]
