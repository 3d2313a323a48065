"""A stored chat with one of each thing that a colleague can be shown."""

import io

from PIL import Image

from footwork.core import events as e


def picture(files, colour):
    Image.new("RGB", (640, 400), colour).save(jpeg := io.BytesIO(), "JPEG")
    return files.keep_screenshot(jpeg.getvalue())


def add_run(store, chat, said, *events):
    run = e.new_id()
    store.append(chat, said)
    for event in (e.RunStarted(team="web"), *events):
        store.append(chat, event.model_copy(update={"run": run}))


def totals_chat(store):
    store.ensure_chat(chat := e.new_id(), "Totals by month")
    files = store.files(chat)
    files.workspace.reserve("orders.csv").write_text("attached")
    files.workspace.reserve("totals.csv").write_text("May,45.5")
    add_run(
        store,
        chat,
        e.PersonSaid(text="Totals by month <script>document.title = 'ran'</script>", files=["orders.csv"]),
        e.ActionDone(
            tool="click", title="Opened Orders", url="https://shop.example/", screenshot=picture(files, "teal")
        ),
        e.FileSaved(
            name="totals.csv",
            table=e.TableHead(header=["Month", "Sum"], rows=[["May", "45.5"]], total_rows=1, total_columns=2),
        ),
        e.RunEnded(status="done", answer="May came to **45.5**."),
    )
    return chat
