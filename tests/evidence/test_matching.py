import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.evidence.links import links_in, mark_unseen, names_page
from footwork.evidence.pages_read import Evidence, OwnWords
from footwork.evidence.quote_match import QuotableText, is_echo, words_of_address

words = st.sampled_from(["price", "Office", "well-known", "it's", "café", "Straße", "цена", "of", "the", '"best"'])
numbers = st.from_regex(r"[1-9][0-9]{0,2}(,[0-9]{3}){0,2}(\.[0-9]{1,2})?", fullmatch=True)
sentences = st.lists(words, min_size=1, max_size=6).map(" ".join)
GUISES = [
    str.upper,
    str.lower,
    lambda text: text.replace(" ", "\n\t "),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace(" ", " | "),
    lambda text: text.replace("'", "’").replace('"', "“"),
    lambda text: text.replace("-", "–"),
    lambda text: text.replace("ffi", "ﬃ"),
    lambda text: text.replace("pri", "pri\xad"),
    lambda text: text.replace("é", "e\u0301"),
    lambda text: text.replace("the", "**the**"),
    lambda text: text.replace("of", "[of](https://a.example/7)"),
]


@given(sentences, numbers, sentences, st.sampled_from(GUISES), st.sampled_from(GUISES))
def test_typography_makes_no_difference(before, number, after, on_page, in_quote):
    sentence = f"{before} {number} {after}"
    page = f"Start.\n{on_page(sentence)}\nEnd."
    start, end = QuotableText(page).find(in_quote(sentence))
    assert number in page[start:end]
    assert not {"Start", "End"} & set(page[start:end].replace(".", " ").split())


@given(sentences, numbers, numbers, sentences)
def test_another_number_never_matches(before, number, other, after):
    page = QuotableText(f"{before} {number} {after}")
    for quote in (f"{before} {other}", f"{other} {after}", other):
        assert bool(page.find(quote)) == (other == number)


@given(st.sampled_from(["", "-", "−"]), numbers, st.sampled_from([",", " ", "\u202f", "'"]), st.data())
def test_a_part_of_a_number_never_matches(sign, number, grouping, data):
    whole = sign + number.replace(",", grouping)
    start = data.draw(st.integers(0, len(whole) - 1))
    part = whole[start : data.draw(st.integers(start + 1, len(whole)))]
    assert bool(QuotableText(f"It is {whole} now").find(part)) == (part == whole)


@given(sentences, sentences)
def test_a_word_that_was_added_or_left_out_never_matches(before, after):
    assert not QuotableText(f"A {before} {after} z").find(f"A {before} not {after} z")
    assert not QuotableText(f"A {before} not {after} z").find(f"A {before} {after} z")


@given(st.text(max_size=40), st.text(max_size=10))
def test_any_text_can_be_searched(page, quote):
    if span := QuotableText(page).find(quote):
        assert page[span[0] : span[1]].strip()
    assert QuotableText(page).nearest(quote) in " ".join(page.split())


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        *((page, "5") for page in ("15", "1.5", "-5", "-$5", ".5", "5.1", "5k", "5 million", "4-5", "5:30", "5²")),
        ("1,000,000", "1,000"),
        ("Down -$5", "$5"),
        ("10-5", "-5"),
        ("1 5", "15"),
        ("15", "1 5"),
        ("$5", "€5"),
        ("It is 5", "is -5"),
        ("It is -5", "is 5"),
        ("Ships in 5 days", "> 5 days"),
        ("Discount\n- 20 EUR", "Discount 20 EUR"),
        ("Discount\n- € 20", "Discount € 20"),
        ("Postage\n+ USD 4", "Postage USD 4"),
        ("Total\n> 100 in stock", "Total 100 in stock"),
        ("Sorry, unavailable", "available"),
        ("You can’t return it", "You can"),
        ("Order WALK-5A", "WALK-5"),
        ("Cheap. Other words. Good.", "Cheap … Good"),
        *(("Any text. | **", empty) for empty in ("", " \n", ".", "**", "|", '""')),
    ],
)
def test_what_does_not_match(page, quote):
    assert not QuotableText(page).find(quote)


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        ("Was 15, now 5.", "5"),
        ("Ships in > 5 days", "> 5 days"),
        ("Discount\n− 20 EUR", "Discount - 20 EUR"),
        ("Size\tPrice\n5\t100", "| Size | Price |\n| --- | --- |\n| 5 | 100 |"),
        ("Size\tPrice\n5\t100", "100"),
        ("Tips\nBoil it\nCool it", "## Tips\n- Boil it\n* Cool it"),
        ("It costs $ 24 a night", "“costs $24.”"),
        ("東京タワーの高さは333メートルです", "高さは333メートル"),
        ("It fell to −5 °C", "-5°C"),
        ("Open 9–17 daily", "open 9-17"),
    ],
)
def test_what_matches(page, quote):
    assert QuotableText(page).find(quote)


def test_the_nearest_passage_is_the_pages_own():
    page = QuotableText("Welcome. " * 50 + "The lantern runs for 40 hours on low. " + "Goodbye. " * 50)
    assert "The lantern runs for 40 hours on low" in page.nearest("the lantern runs for 60 hours")
    assert page.nearest("Parking is free at weekends") == ""


@pytest.mark.parametrize(
    ("quote", "echo"),
    [
        ("Acme was founded in 1850", True),
        ("founded in", True),
        ("Results for Acme was founded in 1850", True),
        ("Storm Lantern", True),
        ("Storm Lantern Acme was founded", True),
        ("Storm Lantern $24", False),
        ("The Storm Lantern is waterproof", False),
        ("Acme began trading in 1901", False),
    ],
)
def test_the_agents_own_words_are_no_evidence(quote, echo):
    own = ["storm lantern", *words_of_address("https://a.example/find?q=Acme+was%20founded+in+1850")]
    assert is_echo(quote, own) == echo


def test_links_are_found_and_marked_outside_code():
    answer = "See [a](http://a.example/x_(y) 't'), http://b.example/1. `http://c.example`\n```\nhttp://d.example\n```"
    assert links_in(answer) == ["http://a.example/x_(y)", "http://b.example/1"]
    assert "'t'), http://b.example/1 (⚠ link never seen). `" in mark_unseen(answer, ["http://b.example/1"])
    assert names_page("Shop.example/caf%C3%A9/#top", "https://www.shop.example/café")
    for other in ("shop.example", "shop.example/a?id=2", "shop.example/a?id=1#/other", "shop.example:81/a?id=1"):
        assert not names_page(other, "https://shop.example/a?id=1")


def test_the_record_is_bounded_and_outlasts_a_line_that_was_cut(tmp_path):
    evidence = Evidence(tmp_path, most_bytes=10_000)
    names = [evidence.keep(f"{number:1000}") for number in range(30)]
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 10_000
    assert (evidence.text(names[0]), evidence.text(names[-1]).strip()) == ("", "29")
    (tmp_path / "log.jsonl").write_text('{"entry": "own_w')
    evidence.add(OwnWords(texts=["kept"]))
    assert Evidence(tmp_path).entries() == [OwnWords(texts=["kept"])]
