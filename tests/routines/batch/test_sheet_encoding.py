"""A short sheet that is not Unicode keeps its letters, or the person is asked."""

import random
from pathlib import Path

import pytest

from footwork.core.errors import FootworkError
from footwork.routines.batch.match_columns import Unsettled
from footwork.routines.batch.start import begin_rows
from tests.support.sheets import read, routine_with, to_send

NAMES = [
    ("es", "cp1252", "Muñoz Peña Núñez Ibáñez García Begoña Ruiz José Logroño Cádiz"),
    ("de", "cp1252", "Müller Köln Weiß Jürgen Schäfer Bonn Meier Düren"),
    ("fr", "cp1252", "Hélène François Noël Benoît Lefèvre Dupont Nîmes Émilie"),
    ("da", "cp1252", "Søren Jørgen Kjær Århus Møller Hansen Næstved"),
    ("pl", "cp1250", "Łukasz Wiśniewski Zając Kraków Dąbrowski Nowak Gdańsk"),
    ("tr", "cp1254", "Şener Yılmaz Erdoğan Ayşe İzmir Çelik Kaya"),
    ("ru", "cp1251", "Иванов Пётр Москва Ольга Смирнова Казань"),
]
ROUTINE = routine_with(Name=("text", "Ada"), Day=("text", "1"))


@pytest.mark.parametrize(("language", "encoding", "names"), NAMES, ids=[each[0] for each in NAMES])
def test_no_short_sheet_is_misread_and_few_are_asked_about(sheet, language, encoding, names):
    chance, asked = random.Random(1), []
    for _ in range(12):
        wanted = [" ".join(chance.sample(names.split(), 2)) for _ in range(chance.randint(2, 5))]
        path = sheet("Name;Day\r\n" + "".join(f"{name};7\r\n" for name in wanted), encoding)
        routine = ROUTINE.model_copy(update={"language": language})
        try:
            rows = read(path, routine)[1]
        except Unsettled as question:
            asked.append([*question.options.values()])
            rows = read(path, routine, {"encoding": encoding})[1]
        assert [name for name, _ in to_send(rows)] == wanted
    assert len(asked) <= 6
    assert all(len({*samples}) == len(samples) for samples in asked)


def test_the_routines_own_words_settle_it_and_an_answer_holds_for_a_page_of_tables(sheet):
    table = "<table><tr><td>Name<td>Day<tr><td>Begoña Peña<td>7</table>"
    assert to_send(read(sheet(table, "mac_roman"), ROUTINE, {"encoding": "mac-roman"})[1]) == [["Begoña Peña", "7"]]
    with pytest.raises(FootworkError, match="cannot be read as 'western'"):
        read(sheet(table, "cp1252"), ROUTINE, {"encoding": "western"})
    routine = routine_with(Name=("text", "Ada"), Größe=("text", "1"))
    assert to_send(read(sheet("Name;Größe\rJürgen Meier;7\r", "mac_roman"), routine)[1]) == [["Jürgen Meier", "7"]]


async def test_nothing_is_sent_until_the_letters_are_known(with_yes, register, keep_routine, sheet, tmp_path):
    keep_routine(tmp_path / "home")
    path, routine = (
        sheet("Name;Day\r\nAnaïs Roy;2024-02-01\r\n", "cp1252"),
        with_yes.chats.library.load("Add a guest"),
    )
    await begin_rows(with_yes.chat, routine, path)
    ended = await with_yes.ended()
    assert (ended.status, register.guests) == ("needs_user", [])
    assert '--choose "encoding=cp1252"   Anaïs' in ended.answer

    await begin_rows(with_yes.chat, routine, path, choices={"encoding": "cp1252"})
    [returned] = map(Path, (await with_yes.ended()).files)
    assert register.names == ["Anaïs Roy"]
    assert returned.read_bytes().splitlines()[1].startswith("Anaïs Roy;2024-02-01;Done".encode("cp1252"))
