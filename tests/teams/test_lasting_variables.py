from types import SimpleNamespace
from uuid import uuid4

import pytest

from footwork.core.errors import FootworkError
from footwork.core.events import CodeRan, FileSaved, Notice
from footwork.routines.record.taught_code import add_code_steps
from footwork.runs.inbox import Attachment
from tests.sandbox.harness import process_named
from tests.support.driving import open_chat
from tests.support.manual import write_example_teams
from tests.support.moves import finish, python

pytestmark = pytest.mark.needs("bwrap")


async def test_the_analyst_loads_a_table_once_for_two_questions(start, model, tmp_path):
    (tmp_path / "o.csv").write_text("shop,sum\nnorth,5\nsouth,7\n")

    def script(shown):
        assert "variables and imports last" in shown.page
        shown = yield python("import pandas\norders = pandas.read_csv('o.csv')\nprint(orders['sum'].sum())")
        assert "\n12\n" in shown.text
        yield finish("12")
        yield python("%matplotlib inline\nfigure = orders.plot.bar().figure")
        yield python("figure.suptitle('Shops')\nfigure")
        shown = yield python("import matplotlib.pyplot as plt\nplt.get_fignums(), orders.shop.max()")
        assert "([], 'south')" in shown.text
        yield finish("South")

    model.play(script)
    chat = start("analyst")
    await chat.do("Total it", [Attachment("o.csv", tmp_path / "o.csv")])
    assert (await chat.do("Which is best?")).answer == "South"
    assert [(each.name, bool(each.picture)) for each in chat.seen(FileSaved)] == [
        ("chart.png", True),
        ("chart-2.png", True),
    ]
    assert (chat.seen(Notice), [each.ok for each in chat.seen(CodeRan)]) == ([], [True] * 4)
    with pytest.raises(FootworkError, match="must stand alone"):
        add_code_steps(SimpleNamespace(asked=""), chat.events, [chat.seen(CodeRan)[-1].run], [])


async def test_the_manuals_kernel_ends_with_footwork_and_with_its_chat(start, model, tmp_path):
    write_example_teams(tmp_path / "home" / "agents")
    name = uuid4().hex[:15]
    marks = python(f"open('/proc/self/comm', 'w').write({name!r})")
    model.answer_with(marks, finish("One."), marks, finish("Two."))
    before = start("ledger")
    await before.do("First")
    assert process_named(name)
    await before.chats.hub.close()
    assert not process_named(name)

    after = start("ledger")
    after.chat = open_chat(after.chats, before.chat.log.chat_id)
    after.chat.log.listeners.append(after.events.append)
    await after.do("Second")
    assert "kernel was lost, because Footwork was restarted" in model.requests[2].page
    assert ["Footwork was restarted" in each.text for each in after.seen(Notice)] == [True]
    assert process_named(name)
    await after.chats.delete(after.chat.log.chat_id)
    assert not process_named(name)
    assert not after.chat.log.files.workspace.folder.parent.exists()
