from footwork.core.events import ActionDone
from tests.support.django_site import PASSWORD, USER

ROW = {"name": "Bo {{x}} (Ltd)", "EMAIL": "bo@example.org", "post code": "00123", "Plan": "team", "Newsletter": "no"}


async def test_a_record_is_taught_with_dead_ends_and_replayed_without_them(teacher, django):
    surfer = teacher.surfer
    surfer.person.types(django.url)
    surfer.session.oversight.keychain.saved.append(django.login)
    await surfer.do("navigate", url=f"{django.url}/admin/")
    await teacher.type("Username:", USER)
    await teacher.type("Password:", "{{password}}")
    await teacher.click("Log in")
    await teacher.click("Groups")
    await surfer.do("back")
    await teacher.click("Customers")
    await teacher.click("Add customer")
    await teacher.type("Name:", "Ada Lovelase")
    await teacher.type("Name:", "Ada Lovelace")
    await teacher.type("Email:", "ada@nowhere")
    await teacher.type("Postcode:", "01234")
    await teacher.choose("Plan:", "team plus")
    await teacher.click("Newsletter")
    await surfer.do("scroll", direction="down")
    await teacher.click("Save")
    await teacher.type("Email:", "ada@example.org")
    await teacher.click("Save")
    routine = teacher.routine("Ada Lovelace was added successfully as a customer, with the ID 1.")

    assert routine.examples == {
        "Name": "Ada Lovelace",
        "Postcode": "01234",
        "Plan": "Team Plus",
        "Newsletter": "yes",
        "Email": "ada@example.org",
    }
    verbs = "open sign_in click click type type choose tick type click read"
    assert [step.do for step in routine.steps] == verbs.split()
    assert [step.label for step in routine.steps if step.writes] == ["Save"]
    assert PASSWORD not in teacher.file.read_text() + "".join(each.model_dump_json() for each in teacher.events)
    assert USER not in teacher.file.read_text()

    replayer = teacher.replayer(django.login, quiet=True, patience=5)
    counts = []

    async def before_write():
        counts.append(len(django.customers()))

    first = await replayer.replay(routine, ROW, before_write=before_write)
    assert (first.status, first.outputs, first.sent, counts) == ("done", {"Id": "2"}, True, [1]), first.problem
    assert first.reply == "The customer “Bo {{x}} (Ltd)” was added successfully."
    assert [each.kind for each in teacher.person.asked] == ["write", "write"]
    assert teacher.person.asked[-1].screenshot
    saved = django.customers()[-1]
    assert [saved[each] for each in ("name", "postcode", "plan", "newsletter")] == [ROW["name"], "00123", "Team", 0]

    teacher.person.decide = lambda _: "declined"
    refused = await replayer.replay(routine, ROW | {"EMAIL": "nobody"}, permit=first.permit)
    assert (refused.status, refused.sent) == ("failed", True)
    assert "Enter a valid email address" in refused.problem
    unlisted = await replayer.replay(routine, ROW | {"Plan": "Plus"}, permit=first.permit)
    assert (unlisted.status, unlisted.sent) == ("failed", False)
    assert unlisted.problem.startswith("Step 7 (choose in 'Plan')")
    django.clear("django_session")
    permitted = await replayer.replay(routine, ROW | {"name": "Cy", "Newsletter": "Yes"}, permit=first.permit)
    assert (permitted.status, permitted.outputs) == ("done", {"Id": "3"}), permitted.problem
    assert len(teacher.person.asked) == 2
    unpermitted = await replayer.replay(routine, ROW)
    assert (unpermitted.status, unpermitted.sent) == ("declined", False)
    assert [each["newsletter"] for each in django.customers()] == [1, 0, 1]
    assert not [each for each in teacher.person.events if isinstance(each, ActionDone)]
