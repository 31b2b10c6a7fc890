"""The manual's pages, and the examples in them."""

import re
import shlex

from tests.support.portal import ROOT

PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def shell_lines(page):
    """Each line that calls `judgments` or exports a setting: the settings that it makes, and its arguments or None."""
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(re.sub(r"\[--[^]]*\]", "", line.rpartition("&& ")[2]), comments=True)
        settings = dict(word.split("=", 1) for word in words if re.match(r"JUDGMENTS_\w+=", word))
        rest = [word for word in words if word.partition("=")[0] not in settings]
        if rest == ["export"]:
            yield settings, None
        elif rest and rest[0].rpartition("/")[2] == "judgments":
            yield settings, rest[1:]
