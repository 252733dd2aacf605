"""The pages of the manual, and their fenced blocks."""

import re

from support import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "findings" / "README.md")
}
FENCED = re.compile(r"^(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>\w*).*\n(?P<text>(?s:.*?))^ *(?P=fence)$", re.M)


def blocks(page):
    """The language and the text of each."""
    return [
        (found["language"], re.sub(rf"(?m)^{found['indent']}", "", found["text"])) for found in FENCED.finditer(page)
    ]
