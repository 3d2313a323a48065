import pdfplumber

from footwork.core.events import FileSaved


async def test_saving_and_printing_give_their_files_again_or_the_replay_fails(teacher, site, tmp_path):
    site.page("/", "<form action=/order><label>Order <input name=number></label><button>Show</button></form>")
    order = (
        "<p id=out></p><script>out.innerText = 'Order' + location.search</script><button onclick='%s'>Print</button>"
    )
    site.page("/order", order % "setTimeout(print, 1600)")
    surfer = teacher.surfer
    await surfer.do("navigate", url=f"{site.url}/")
    await teacher.type("Order", "A-5521")
    await teacher.click("Show")
    await surfer.do("zoom", ref=await teacher.ref("Print"))
    await surfer.do("save_pdf", name="Order A-5521")
    await teacher.click("Print")
    while len(surfer.workspace.names()) < 2:
        await surfer.do("wait", seconds=0.3)
    await surfer.do("navigate", url=f"{site.url}/")
    routine = teacher.routine()

    replayer = teacher.replayer(patience=30, quiet=True)
    replayed = await replayer.replay(routine, {"Order": "B-7730"})
    assert replayed.status == "done", replayed.problem
    names = [event.name for event in teacher.person.events if isinstance(event, FileSaved)]
    assert names == ["Order B-7730.pdf", "Test page.pdf"]
    for name in names:
        with pdfplumber.open(tmp_path / "replayed" / name) as pdf:
            assert "B-7730" in pdf.pages[0].extract_text()

    site.page("/order", order % "")
    replayer.driver.patience = 0.3
    assert "gave no file" in (await replayer.replay(routine, {"Order": "C-1"})).problem
