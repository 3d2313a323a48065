import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.actions.search.search_action import REST_SECONDS, RestingEngines, SearchPage, is_block

ASKED = "https://engine.example/search?q=tents"
NOTICES = [
    "Unfortunately, bots use DuckDuckGo too.",
    "One last step\nPlease solve the challenge below to continue",
    "Our systems have detected unusual traffic from your computer network.",
    "Your network appears to be sending automated queries",
    "Confirm you’re a human being",
    "Verify you are human",
    "Checking your browser before accessing",
]


@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_is_a_block_whatever_was_asked(notice: str) -> None:
    for query in ("tents", "a", "captcha", "how to solve the challenge with unusual traffic"):
        assert is_block(SearchPage(ASKED, notice), query, ASKED)


@pytest.mark.parametrize("path", ["/sorry/index", "/static-pages/418.html", "/sp/captcha", "/turing/captcha/challenge"])
def test_a_block_is_known_by_where_it_leads(path: str) -> None:
    assert is_block(SearchPage(f"https://engine.example{path}"), "tents", ASKED)


def test_the_query_in_an_address_is_no_block() -> None:
    for landed in ("/search?q=captcha", "/web/captcha", "/results/captcha?next=/sorry/"):
        assert not is_block(SearchPage(f"https://e.example{landed}"), "captcha", "https://e.example/web/captcha")


@given(st.lists(st.sampled_from(NOTICES) | st.text(max_size=20), min_size=1, max_size=3).map(" ".join))
def test_an_echo_of_the_query_is_no_block(query: str) -> None:
    assert not is_block(SearchPage(ASKED, f"Nothing found for: {query} ."), query, ASKED)


@given(st.sampled_from(NOTICES), st.integers(2, 50), st.booleans())
def test_a_page_with_results_is_no_block(text: str, results: int, has_widget: bool) -> None:
    assert not is_block(SearchPage(ASKED, text, results, has_widget), "tents", ASKED)


def test_an_engine_is_asked_again_after_its_rest() -> None:
    now = 0.0
    resting = RestingEngines(lambda: now)
    resting.add("one")
    now = REST_SECONDS - 1
    assert "one" in resting
    assert "other" not in resting
    now = REST_SECONDS
    assert "one" not in resting
