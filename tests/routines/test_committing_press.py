"""A routine's write is its committing press, by any transport, and nothing before it."""

from footwork.routines.file_format import Routine
from tests.support.site import Reply
from tests.support.sockets import listening, on_socket

REDRAW = "onchange=\"fetch('/new.js', {method: 'POST', body: new URLSearchParams(new FormData(form))})\""
TICKET = f"""<form method=post action=/done><input name=subject aria-label=Subject>
<select name=category aria-label=Category {REDRAW}><option value='' label=' '><option value=1>Printers</select>
<input type=file aria-label=Proof onchange="fetch('/uploads', {{method: 'POST', body: files[0]}})">
<button>Create</button></form>"""


def writes(routine):
    return [step.describe() for step in routine.steps if step.writes]


async def test_on_a_socket_app_each_row_is_announced_and_asked_about_or_covered(teacher, surfer):
    async with listening(surfer.person) as (address, heard):
        await surfer.open(f"""<label>Name <input id=n oninput="w.send('key')"></label>
            <button onclick="w.send(JSON.stringify({{op: 'add', name: n.value}}))">Save</button>{on_socket(address)}""")
        await teacher.type("Name", "Ada")
        await teacher.click("Save")
        routine = teacher.routine()
        assert writes(routine) == ["click 'Save'"]

        replayer, announced = teacher.replayer(patience=5, quiet=True), []
        teacher.person.types(address.replace("ws:", "http:"))

        async def replay(name, permit=None):
            async def before_write():
                announced.append((name, any(name in each for each in heard)))

            return await replayer.replay(routine, {"Name": name}, permit=permit, before_write=before_write)

        teacher.person.decide = lambda _: "declined"
        assert (await replay("Bo")).status == "declined"
        teacher.person.decide = lambda _: "approved"
        first = await replay("Cy")
        second = await replay("Di", first.permit)
    assert [(each.status, each.sent) for each in (first, second)] == [("done", True)] * 2
    assert [each for each in heard if each != "key"] == [f'{{"op":"add","name":"{n}"}}' for n in ("Ada", "Cy", "Di")]
    assert (len(teacher.person.asked), announced[-2:]) == (2, [("Cy", False), ("Di", False)])


async def test_a_redraw_and_an_early_upload_are_no_write(teacher, surfer, site):
    for path in ("/new.js", "/uploads"):
        site.add(path, Reply())
    site.page("/done", "<p role=status>Ticket created.</p>")
    surfer.workspace.reserve("a.txt").write_text("Proof")
    await surfer.open(TICKET)
    await teacher.type("Subject", "Paper jam")
    await teacher.choose("Category", "Printers")
    await surfer.do("upload", ref=surfer.ref("Proof"), file="a.txt")
    await teacher.click("Create")
    routine = teacher.routine()
    assert writes(routine) == ["click 'Create'"]

    replayer = teacher.replayer(quiet=True)
    (teacher.folder / "replayed").mkdir(exist_ok=True)
    (teacher.folder / "replayed" / "a.txt").write_text("Proof")
    row = {"Subject": "Toner", "Category": "Printers", "Proof": "a.txt"}
    first = await replayer.replay(routine, row)
    assert [card.subject for card in teacher.person.asked] == ["drafts", "press"]
    empty = await replayer.replay(routine, row | {"Category": ""}, permit=first.permit)
    site.page("/", TICKET.replace("Create", "Closed today"))
    broken = await replayer.replay(routine, row, permit=first.permit)
    assert [(each.status, each.sent) for each in (first, empty, broken)] == [("done", True)] * 2 + [("failed", False)]
    assert (len(teacher.person.asked), len(site.requests_to("/done"))) == (2, 3)


async def test_an_approval_of_a_get_covers_no_other_address(teacher, surfer, site):
    page = "<label>Name <input id=n></label><button onclick=\"location = '{}?who=' + n.value\">Send</button>"
    for path in ("/invite", "/expel"):
        site.page(path, "<p role=status>It was sent.</p>")
    await surfer.open(page.format("/invite"))
    await teacher.type("Name", "Ada")
    await teacher.click("Send")
    routine, replayer = teacher.routine(), teacher.replayer(quiet=True)
    permit = (await replayer.replay(routine, {"Name": "Bo"})).permit
    assert (await replayer.replay(routine, {"Name": "Cy"}, permit=permit)).problem == ""
    assert len(teacher.person.asked) == 1
    site.page("/", page.format("/expel"))
    teacher.person.decide = lambda _: "declined"
    assert (await replayer.replay(routine, {"Name": "Di"}, permit=permit)).status == "declined"
    assert site.requests_to("/expel") == []


SAVE = {"do": "click", "role": "button", "label": "Save", "writes": True}


def routine(site, *steps):
    return Routine(name="Chore", steps=[{"do": "open", "value": f"{site.url}/"}, *steps])


async def test_a_press_that_sends_a_get_in_place_of_its_post_may_have_acted(teacher, site):
    replayer, chore = teacher.replayer(quiet=True, patience=0.1), routine(site, SAVE)
    for path in ("/save", "/other"):
        site.add(path, Reply())
    site.page("/", """<button onclick="fetch('/save', {method: 'POST', body: 'a=1'})">Save</button>""")
    permit = (await replayer.replay(chore, {})).permit
    assert permit.forms
    teacher.person.decide = lambda _: "declined"
    site.page("/", """<button onclick="fetch('/other?merge=7')">Save</button>""")
    result = await replayer.replay(chore, {}, permit=permit)
    assert (result.status, "sent nothing" in result.problem) == ("unknown", False)


async def test_an_old_write_that_is_now_dropped_does_not_stop_the_routine(teacher, site):
    replayer = teacher.replayer(quiet=True, patience=0.1)
    site.add("/e", Reply())
    site.page(
        "/",
        """<button onclick="navigator.sendBeacon('/e', 'a=1'); o.textContent = 'List'">Customers</button><p id=o>""",
    )
    result = await replayer.replay(routine(site, SAVE | {"label": "Customers"}), {})
    assert result.status == "done", result
