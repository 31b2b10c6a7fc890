import re

import pytest
import typer

from judgments_dagster import Corpus
from judgments_dagster.cli import application
from judgments_dagster.settings import Settings
from tests.support.manual import PAGES, shell_lines
from tests.support.portal import ROOT

MANUAL = "\n".join(PAGES.values())


def commands(group=None, path=()):
    for name, command in (group or typer.main.get_command(application())).commands.items():
        yield from commands(command, (*path, name)) if hasattr(command, "commands") else [((*path, name), command)]


def options(command):
    return {name for one in command.params if not getattr(one, "hidden", False) for name in one.opts if name[0] == "-"}


def test_every_command_and_option_is_documented():
    named = [(path, rf"(?:judgments |`){' '.join(path)}\b|`{path[-1]}\b") for path, _ in commands()]
    assert [path for path, pattern in named if not re.search(pattern, MANUAL)] == []
    assert {name for _, command in commands() for name in options(command) if name not in MANUAL} == set()


def test_every_setting_is_documented_and_no_other():
    settings = {f"JUDGMENTS_{name.upper()}" for name in Settings.model_fields}
    assert set(re.findall(r"JUDGMENTS_[A-Z_]+", MANUAL)) == settings | {
        "JUDGMENTS_CONCORDANCE",
        "JUDGMENTS_REFERENCE_DATA",
    }


def test_every_method_of_a_corpus_is_documented():
    assert [
        name for name in vars(Corpus) if name[0] != "_" and not re.search(rf"[`.]{name}\b", PAGES["python.md"])
    ] == []


@pytest.mark.parametrize("page", PAGES)
def test_examples_name_real_commands_and_options(page):
    known = dict(commands())
    for _, words in shell_lines(page):
        if words:
            command = known.get(tuple(words[:1])) or known[tuple(words[:2])]
            assert {word for word in words if word.startswith("--")} <= options(command), words


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (ROOT if page == "README.md" else ROOT / "docs") / (file or page)
            assert target.exists(), (page, file)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (page, anchor)
