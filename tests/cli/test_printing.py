from footwork.cli.printing import PlainPrinter
from footwork.core.events import AgentSaid, ApprovalAsked, CodeRan, FileSaved, SentValue, TableHead, TurnStarted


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
