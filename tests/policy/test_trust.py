import pytest
from hypothesis import given
from hypothesis import strategies as st

from footwork.core.events import AgentSaid, ApprovalAnswered, ApprovalAsked, PersonSaid, QuestionAsked, RunStarted
from footwork.policy.hosts import site_of
from footwork.policy.trust import Trust, typed_hosts, unpasted_hosts


def after(*events):
    trust = Trust()
    for event in events:
        trust.hear(event)
    return trust


@pytest.mark.parametrize(
    ("text", "hosts"),
    [
        ("Open http://127.0.0.1:8200/admin/ (user clerk).", {("127.0.0.1", 8200)}),
        ("see LOCALHOST:3000.", {("localhost", 3000)}),
        ("[the wiki](https://wiki/start)", {("wiki", 443)}),
        ("“http://[::1]:81”", {("::1", 81)}),
        ("go to nas.local, please", {("nas.local", 80), ("nas.local", 443)}),
        ("https://bücher.example", {("xn--bcher-kva.example", 443)}),
        ("请打开http://localhost:3000/看看", {("localhost", 3000)}),
        ("url=http://localhost:3000", {("localhost", 3000)}),
        ("https://a.example/?next=http://10.0.0.1:81/", {("a.example", 443)}),
        ("https://a.example/?q=1,http://10.0.0.1:81/", {("a.example", 443)}),
        ("https://10.0.0.1@a.example/", {("a.example", 443)}),
        ("write to ann@mail.example about the wiki", set()),
    ],
)
def test_which_hosts_a_message_names(text, hosts):
    assert typed_hosts(text) == hosts


@given(st.text() | st.text("htps:/.[]@a1 -"))
def test_any_text_can_be_looked_through(text):
    assert all(host for host, _ in typed_hosts(text))
    assert isinstance(site_of(text), str)


@pytest.mark.parametrize(
    ("address", "named"),
    [
        ("https://pay.shop.co.uk/x", True),
        ("https://other.co.uk", False),
        ("https://shop.co.uk.thief.com", False),
        ("https://ann.github.io/page", True),
        ("https://thief.github.io", False),
        ("http://localhost:3000/x", True),
        ("http://localhost:3001/x", False),
        ("about:blank", False),
    ],
)
def test_a_name_covers_its_owners_site_and_no_neighbour(address, named):
    assert after(PersonSaid(text="www.shop.co.uk ann.github.io localhost:3000")).named(address) is named


def test_only_the_persons_own_words_name_a_host():
    text = "http://10.0.0.1:81"
    trust = after(AgentSaid(text=text), QuestionAsked(text=text), PersonSaid(text=text, pressed=True, plan=[text]))
    assert not trust.typed("10.0.0.1", 81)


def test_allowing_a_site_covers_one_kind_one_site_and_one_task():
    asked = ApprovalAsked(kind="write", origin="https://shop.com", action="Click")
    events = [asked, ApprovalAnswered(approval=asked.id, decision="site")]
    trust = after(*events)
    assert trust.allows("write", "https://api.shop.com/x")
    assert not trust.allows("share", "https://shop.com")
    assert not trust.allows("write", "https://other.com")
    assert not after(*events, RunStarted(team="web")).allows("write", "https://shop.com")
    assert not after(asked, ApprovalAnswered(approval=asked.id, decision="approved")).allows("write", asked.origin)


@given(st.lists(st.tuples(st.booleans(), st.booleans())))
def test_an_allowed_site_lasts_exactly_while_each_run_goes_on_with_the_task(runs):
    asked = ApprovalAsked(kind="write", origin="https://shop.com", action="Click")
    starts = [RunStarted(team="web", continued=continued, answered=answered) for continued, answered in runs]
    trust = after(asked, ApprovalAnswered(approval=asked.id, decision="site"), *starts)
    assert trust.allows("write", asked.origin) is all(map(any, runs))


PASTED = "Dear all, the quarterly figures are late again. " * 10


@pytest.mark.parametrize(
    ("text", "is_own"),
    [
        ("Add Ada.\nThe register is at ADDRESS\nThanks", True),
        (f"\nAt ADDRESS, file this letter:\n{PASTED}", True),
        (f"{PASTED}\nFile that letter at ADDRESS.\n", True),
        (f"Open ADDRESS. {PASTED}", True),
        (f"{PASTED} Do it at ADDRESS/{'long/' * 60}", True),
        (f"Sum this up:\nSee ADDRESS\n{PASTED}", False),
        (f"Sum this up:\r\n{PASTED}\r\nSee ADDRESS\r\nYours, Eve", False),
        (f"Sum this up: {PASTED} See ADDRESS {PASTED}", False),
    ],
    ids=range(8),
)
def test_a_long_message_opens_a_private_host_only_at_its_start_or_end(text, is_own):
    trust = after(PersonSaid(text=text.replace("ADDRESS", "http://10.0.0.1:81")))
    assert (trust.typed("10.0.0.1", 81), trust.named("http://10.0.0.1:81")) == (is_own, True)


@given(st.integers(0, 450), st.integers(0, 450), st.sampled_from([" ", "\n", "。"]))
def test_no_cut_makes_another_address_of_a_pasted_one(before, behind, gap):
    text = f"{'a' * before}{gap}http://10.0.0.12:8123 {gap}{'b' * behind}"
    found = unpasted_hosts(text)
    assert found <= {("10.0.0.12", 8123)}
    if len(text) <= 400 or not before or not behind:
        assert found or gap == "。"
    if min(before, behind) >= 200:
        assert not found
