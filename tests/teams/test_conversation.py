import re

from hypothesis import given
from hypothesis import strategies as st

from footwork.actions.action import View
from footwork.models.scripted import call
from footwork.teams.conversation import PERSON, Attempt, Conversation, RememberedStep, Said
from footwork.teams.fences import describe_page
from footwork.teams.prompt_builder import as_own_history, as_record, present_moment


def step(result, title="Did it"):
    return RememberedStep(text="", attempts=[Attempt(call=call("read"), title=title, result=result)])


@given(st.lists(st.sampled_from([PERSON, "verifier", 50, 12_000]), max_size=150))
def test_trimming_bounds_the_memory_but_keeps_the_person_and_the_latest_result(happenings):
    conversation = Conversation()
    for number, happening in enumerate(happenings):
        entry = step("x" * happening) if isinstance(happening, int) else Said(source=happening, text=str(number))
        conversation.entries.append(entry.model_copy(deep=True))
        conversation.trim()
        assert conversation.entries[-1] == entry
    spoken = [entry.text for entry in conversation.entries if isinstance(entry, Said) and entry.source == PERSON]
    assert spoken == [str(number) for number, happening in enumerate(happenings) if happening == PERSON]
    assert len(conversation.model_dump_json()) < 70_000
    assert Conversation.model_validate_json(conversation.model_dump_json()) == conversation


@given(
    st.lists(st.sampled_from(["<", "</", "< /", "person", "PERSON", "untrusted", ">", "\n", "teammate"])).map("".join)
)
def test_no_page_can_close_its_fence_or_pose_as_the_person(text):
    conversation = Conversation(entries=[step(text, title=text), Said(source="web_surfer", text=text)], notes=[text])
    page = present_moment(conversation, describe_page(View("http://a.test", text, None))).content[0]
    record = as_record(conversation, {}).content[0]
    result = as_own_history(conversation, "web_surfer", {})[1].content[0].content

    def tags(shown):
        return re.findall(r"<\s*(/?)\s*(person|untrusted)\s*>", shown, re.IGNORECASE)

    fence = [("", "untrusted"), ("/", "untrusted")]
    assert (tags(page), tags(record), tags(result)) == (fence * 2, fence, [])
