import io
from contextlib import closing

import httpx
import pytest

from footwork.core.events import new_id
from footwork.core.users import FIRST
from footwork.store.chats import Store
from footwork.web.drafts import MOST_DRAFTS, SECONDS_FOR_A_DRAFT, SECONDS_FOR_A_LOOSE_UPLOAD, Drafts, Place

NEW = Place(FIRST, "", None)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "home")) as store:
        yield store


async def test_uploads_that_are_never_sent_are_removed(store, tmp_path):
    now = 0
    drafts = Drafts(tmp_path, store, lambda: now)
    uploads = [await drafts.add_upload(FIRST, name, io.BytesIO(b"a")) for name in ("loose", "held", "gone", "deleted")]
    _, held, gone, deleted = uploads

    def left():
        return [each.name for each in uploads if each.path.exists()]

    store.ensure_chat(chat := new_id(), "Pears")
    for place, upload in (NEW, held), (Place(FIRST, "", new_id()), gone), (Place(FIRST, "", chat), deleted):
        drafts.save(place, "Half", [upload.id], ("page", 1))
    await drafts.sweep()
    assert left() == ["loose", "held", "deleted"]
    drafts.forget_chat(FIRST, chat)
    now = SECONDS_FOR_A_LOOSE_UPLOAD + 1
    await drafts.sweep()
    assert (left(), drafts.read(NEW)) == (["held"], ("Half", [held]))
    now = SECONDS_FOR_A_DRAFT + 1
    await drafts.sweep()
    assert (left(), drafts.read(NEW)) == ([], ("", []))


async def test_a_draft_and_its_uploads_are_nobody_elses(store, tmp_path):
    drafts, his = Drafts(tmp_path, store), Place("bob", "", None)
    hers = await drafts.add_upload(FIRST, "a.txt", io.BytesIO(b"a"))
    drafts.save(NEW, "Hers", [hers.id], ("page", 1))
    assert drafts.read(his) == ("", [])
    drafts.save(his, "His", [hers.id], ("page", 2))
    drafts.remove_uploads("bob", [hers.id])
    assert (drafts.read(his), drafts.take_upload("bob", hers.id)) == (("His", []), None)
    for _ in range(MOST_DRAFTS + 1):
        drafts.save(Place("bob", "", new_id()), "More", [], ("page", 3))
    assert drafts.read(his) == ("", [])
    assert drafts.read(NEW) == ("Hers", [hers])


def test_a_draft_reaches_no_disk_and_no_other_browser_and_bad_input_is_refused(app):
    box = {"browser": new_id()}
    with httpx.Client(base_url=app.url, trust_env=False, timeout=45, headers=app.bearer) as http:
        # The earlier save arrives last.
        for turn, text in (2, "Use Xyl0ph0ne!7"), (1, "Use"):
            http.post("/drafts/save", json=box | {"text": text, "page": "one", "turn": turn}).raise_for_status()
        http.post("/drafts/save", json=box | {"text": "From a stale tab", "only_if_lost": True}).raise_for_status()
        assert http.post("/drafts/read", json=box).json()["text"] == "Use Xyl0ph0ne!7"
        assert http.post("/drafts/read", json={"browser": "another"}).json()["text"] == ""
        for path, request, why in (
            ("/project/file", {"files": {"file": ("a.txt", b"")}}, "The file is empty"),
            ("/project/file", {"data": {"file": "a"}}, "No file was sent"),
            ("/project/file", {"data": {"kept": new_id()}}, "no longer there"),
            ("/drafts/read", {"json": {"chat": "../a"}}, "could not be read"),
            ("/drafts/save", {"json": {"owner": new_id(), "text": "Hers"}}, "Somebody else has signed in"),
            ("/drafts/save", {"json": {"text": "a" * 200_001}}, "too long"),
        ):
            refusal = http.post(path, **request)
            assert (refusal.status_code, why in refusal.json()["detail"]) == (400, True)
    found = *app.home.glob("footwork.*"), *(app.home / "chainlit" / ".files").rglob("*")
    assert not [each for each in found if each.is_file() and b"Xyl0ph0ne" in each.read_bytes()]
