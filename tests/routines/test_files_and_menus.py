from footwork.store.workspace import Workspace
from tests.support.site import Reply


async def test_a_menu_an_upload_and_a_download_are_replayed_with_another_file(teacher, site, tmp_path):
    site.page(
        "/",
        """<style>nav a { display: none } nav:hover a { display: inline }</style>
        <nav><button>Tools</button> <a href=/convert>Converter</a></nav>""",
    )
    site.page(
        "/convert",
        """<form method=post action=/sent enctype=multipart/form-data>
        <label>Invoice <input type=file name=invoice></label><button>Send</button></form>""",
    )
    site.page("/sent", "<p role=status>Thank you, it was sent.</p><a href=/receipt>Receipt</a>")
    site.add("/receipt", Reply("Received", headers={"content-disposition": "attachment; filename=receipt.txt"}))
    Workspace(tmp_path / "workspace").reserve("first.txt").write_text("FIRST")
    surfer = teacher.surfer
    await surfer.do("navigate", url=f"{site.url}/")
    await surfer.do("hover", ref=await teacher.ref("Tools"))
    await teacher.click("Converter")
    await surfer.do("upload", ref=await teacher.ref("Invoice"), file="first.txt")
    await teacher.click("Send")
    await teacher.click("Receipt")
    routine = teacher.routine()

    workspace = Workspace(tmp_path / "replayed")
    workspace.reserve("second.txt").write_text("SECOND")
    replayer = teacher.replayer()
    replayed = await replayer.replay(routine, {"Invoice": "second.txt"})
    assert replayed.status == "done", replayed.problem
    assert [b"SECOND" in sent.body for sent in site.requests_to("/sent")] == [False, True]
    assert workspace.path("receipt.txt").read_text() == "Received"

    missing = await replayer.replay(routine, {"Invoice": "third.txt"})
    assert (missing.status, len(site.requests_to("/sent"))) == ("failed", 2)
    assert "third.txt" in missing.problem
