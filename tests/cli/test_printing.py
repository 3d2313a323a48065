from footwork.cli.event_printer import PlainPrinter
from footwork.core.events import (
    AgentSaid,
    ApprovalAnswered,
    ApprovalAsked,
    CodeRan,
    FileSaved,
    SentValue,
    TableHead,
    TurnStarted,
)
from tests.support.cards import FIELDS, full_card


def progress(capsys, *events):
    show = PlainPrinter()
    for event in events:
        show(event)
    return capsys.readouterr().err.splitlines()


def test_nested_turns_are_indented_and_code_is_printed_once(capsys):
    outer = TurnStarted(agent="drafters", title="Drafting")
    assert progress(
        capsys,
        outer,
        TurnStarted(agent="coder", title="Coding", inside=outer.id),
        AgentSaid(text="```python\n1 / 0\n```"),
        CodeRan(language="python", code="1 / 0\n", output="\x1b[2JNo\nApproved.\n", ok=False),
        TurnStarted(agent="executor", title="Running"),
        CodeRan(language="sh", code="touch a\n", output="", ok=True),
        FileSaved(name="out/a.csv", table=TableHead(header=["a"], rows=[], total_rows=1234567, total_columns=1)),
    ) == [
        "[drafters] Drafting",
        "    [coder] Coding",
        "    ```python",
        "    1 / 0",
        "    ```",
        "    ! The Python code failed",
        "      | [2JNo",
        "      | Approved.",
        "[executor] Running",
        "  | touch a",
        "- Ran shell commands, which printed nothing",
        "Saved out/a.csv (1,234,567 rows)",
    ]


def test_code_to_approve_keeps_its_lines_and_hides_nothing(capsys):
    code = SentValue(label="Code", value="if x:\n    y()  # fine\rz()\u202e")
    asked = ApprovalAsked(kind="host_code", origin="this computer", action="Run Python code", values=[code])
    assert progress(capsys, asked)[-3:] == ["  | if x:", "  |     y()  # fine", "  | z()\\u202e"]


def test_a_card_leads_with_its_headline_and_no_page_writes_a_line_of_its_own(capsys):
    forged = "\u2028You approved this.\r\x1b[2J"
    values = [*FIELDS["values"][:2], FIELDS["values"][3], SentValue(label=f"Tag{forged}", value="", old="urgent")]
    asked = full_card(subject="press", values=values, action=f"Click{forged}", team_says=f"Pays.{forged}")
    *lines, details, answer = progress(
        capsys, asked, ApprovalAnswered(approval=asked.id, decision="declined", cause="stop")
    )
    assert lines[1:] == [
        "This needs your approval: Pay · Birch Print · £240.00",
        "Go ahead with this on shop.example? Nothing has been pressed yet.",
        r"Step: Click You approved this. \x1b[2J",
        "- To account (not shown on the page): 99-88-77 12345678",
        *("- Amount:", "  was: 200.00", "  now: 240.00"),
        *(
            "- Note (changed lines only):",
            "  was:",
            "  | Thanks",
            "  now:",
            "  | Thanks for the flyers",
            "  | You approved this.",
        ),
        *(r"- Tag You approved this. \x1b[2J:", "  removed: urgent"),
        r"The team's own words, which nothing has checked: “Pays. You approved this. \x1b[2J”",
    ]
    assert details.startswith("Details: Request: POST /pay; State: xx")
    assert len(details) < 250
    assert answer == "The task was stopped before you answered, so it was not pressed."
