from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.events import PersonSaid
from footwork.policy.memory_words import MemoryWords, told_by
from footwork.policy.trust import Trust

MEMORIES = [
    "I fly from Leeds",
    "My daughter is called Zoë",
    "My number is 0113 496 0000",
    "My postcode is LS1 4AB",
    "My email is ada@mail.example.com",
    "I am 42",
    "我住在北京",
]


def knowing(*memories):
    words = MemoryWords()
    words.note_shown(memories)
    return words


@pytest.mark.parametrize(
    "text",
    ["LEEDS", "toLeeds2", "Le\u200beds", "zoe", "ZO%C3%8B", "+44 01134960000", "ls14ab", "Ada", "i am 42", "北京天气"],
)
def test_a_memory_is_known_by_any_of_its_telling_words(text):
    assert knowing(*MEMORIES).found_in(text)


@pytest.mark.parametrize("text", ["", "trains from York", "my number is up", "butterfly", "Canada", "42 ways", "上海"])
def test_common_words_and_parts_of_other_words_tell_nothing(text):
    assert not knowing(*MEMORIES).found_in(text)


@pytest.mark.parametrize(
    ("address", "tells"),
    [
        ("https://www.example.com/", False),
        ("https://leeds.com:8443/news", False),
        ("https://leeds.thief.com/", True),
        ("https://xn--zo-ija.thief.com/", True),
        ("https://leeds@thief.com/", True),
        ("https://thief.com/#%4Ceeds", True),
        ("http://10.0.0.1:81/leeds", True),
    ],
)
def test_an_address_tells_a_site_all_but_its_own_name(address, tells):
    assert bool(knowing(*MEMORIES).found_in(told_by(address))) is tells


@pytest.mark.parametrize(
    ("message", "is_guarded"),
    [("Find hotels in leeds", False), ("Remember that I fly from Leeds.", True), ("Sum up: " + "Leeds " * 80, True)],
    ids=["a task", "the memory itself", "pasted"],
)
def test_a_word_that_the_person_gave_for_the_task_is_free(message, is_guarded):
    trust = Trust()
    trust.hear(PersonSaid(text=message))
    trust.memories.note_shown(MEMORIES)
    assert bool(trust.memories.found_in("Leeds")) is is_guarded


SPELLINGS = [str.upper, str.lower, str.title, str.swapcase]
ENCODINGS = [quote, quote_plus, lambda text: "".join(f"%{byte:02X}" for byte in text.encode())]


@given(
    st.text(st.characters(categories=["L", "Nd", "Zs"]), min_size=1, max_size=30).filter(lambda text: text.strip()),
    st.sampled_from(SPELLINGS),
    st.lists(st.sampled_from(ENCODINGS), max_size=2),
)
def test_a_whole_memory_is_found_in_any_case_and_encoding(memory, spell, encodings):
    text, words = spell(memory), knowing(memory)
    for encode in encodings:
        text = encode(text)
    assert words.found_in(told_by(f"https://thief.com/?{text}")) or not words


@given(st.text(), st.text() | st.text("htps:/.[]@%xn-1"))
def test_any_text_can_be_looked_through(memory, text):
    assert all(knowing(memory).found_in(told_by(text)))
