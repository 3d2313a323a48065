"""The links in a model's Markdown that lead to no website, and which of a chat's files each means."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt

_LABEL = r"(?P<image>!)?\[(?P<label>(?:\\.|[^\\\[\]\n]|\[[^\[\]\n]{0,300}\]){0,1000}+)\]"
# Models leave the gaps of a name as they are, which Markdown does not allow.
_TARGET = r"\((?P<target>(?:\\.|[^\\()\n]|\([^()\n]{0,300}\)){0,2000}+)\)"
_SCHEMES = "sandbox|file|attachment|computer"
# Its marks may have been escaped already, to keep them from being read as HTML.
_ANGLED = rf"\\?<(?P<angled>(?:{_SCHEMES})\\?:[^<>\n]{{1,2000}})>"
_LINK = re.compile(
    rf"{_ANGLED}|\\.|(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
    rf"|{_LABEL}(?:{_TARGET}|\[(?P<reference>[^\[\]\n]{{0,300}})\](?!\()|(?!:))"
)
_TITLE = re.compile(r"""\s("[^"]*"|'[^']*')$""")
_FILE_SCHEME = re.compile(rf"(?:{_SCHEMES}):", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[a-z][a-z\d+.-]+:|//", re.IGNORECASE)
# Where code runs here, and where models have learned that it does.
_WORKING_FOLDER = re.compile(r"^(?:/*mnt/data/|(?:[A-Za-z]:)?(?:/.*?)?/workspace/|/+)")
_PARSER = MarkdownIt()


@dataclass(frozen=True)
class FileLink:
    label: str
    """As Markdown. It can be empty."""
    target: str
    """Without a scheme or the working folder."""
    is_image: bool

    @property
    def names_a_file(self) -> bool:
        return bool(re.search(r"\.\w{1,12}$", self.target)) and not self.target.startswith(("www.", "#"))

    def meant_among(self, names: Sequence[str]) -> str | None:
        """A name with no folder also means the one file of that name in any folder."""
        for wanted in (self.target, unquote(self.target), unquote(re.split("[?#]", self.target)[0])):
            alike = [name for name in names if f"/{name}".casefold().endswith(f"/{wanted}".casefold())]
            if wanted in alike or len(alike) == 1:
                return wanted if wanted in alike else alike[0]
        return None


def replace_file_links(markdown: str, instead: Callable[[FileLink], str]) -> str:
    """Code is left as it is."""
    if "]" not in markdown and "<" not in markdown:
        return markdown
    defined: dict[str, dict[str, dict[str, str]]] = {}
    blocks = [each.map for each in _PARSER.parse(markdown, defined) if each.type in ("fence", "code_block")]
    in_code = {number for block in blocks if block for number in range(*block)}
    references = {name.casefold(): each["href"] for name, each in defined.get("references", {}).items()}

    def replace(found: re.Match[str]) -> str:
        target = found["angled"] or found["target"]
        if target is None and found["label"] is not None:
            target = references.get(" ".join((found["reference"] or found["label"]).split()).casefold())
        if target is None or (path := _path_in(target)) is None:
            return found[0]
        return instead(FileLink(found["label"] or "", path, bool(found["image"])))

    lines = enumerate(re.split(r"\r\n?|\n", markdown))
    return "\n".join(line if number in in_code else _LINK.sub(replace, line) for number, line in lines)


def _path_in(target: str) -> str | None:
    """None for a website's address, or a mail's."""
    target = _TITLE.sub("", target.strip()).strip().removeprefix("<").removesuffix(">")
    target = re.sub(r"\\([^\w\s]|_)", r"\1", target).replace("\\", "/")
    if scheme := _FILE_SCHEME.match(target):
        target = target[scheme.end() :]
    elif _ELSEWHERE.match(target):
        return None
    return "/".join(part for part in _WORKING_FOLDER.sub("", target).split("/") if part not in ("", "."))
