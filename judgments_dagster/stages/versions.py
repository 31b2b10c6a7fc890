"""The version of each stage: a digest of the code, tables and prompts that compute it."""

from judgments_dagster.extraction.prompts import prompt
from judgments_dagster.provider.endpoint import Endpoint
from judgments_dagster.runtime.digest import code_digest, digest
from judgments_dagster.store.rows import FREE, PAID

_PARSER = ("text/*.py", "citations/*.py", "citations/tables/*.*")

TEXT = FREE + code_digest(
    "documents/cleaning.py", "documents/sections.py", "documents/parties.py", "documents/judgment.py"
)
CITATIONS = FREE + code_digest(*_PARSER)
RULES = FREE + digest(
    TEXT, CITATIONS, code_digest("extraction/rules.py", "extraction/sentences.py", "extraction/subjects.*")
)
COPIED = FREE + "copied"
FORM_CHECKED = FREE + code_digest("extraction/form.py")
FILTER = FREE + code_digest(*_PARSER, "verification/*.py", "stages/free.py")
DERIVED = FREE + code_digest("stages/derived.py", "network/nodes.py")


def listed_by(endpoint: Endpoint) -> str:
    return PAID + digest(endpoint.model, TEXT, CITATIONS, *map(prompt, ("system", "list", "whole", "part")))


def detailed_by(endpoint: Endpoint) -> str:
    return PAID + digest(listed_by(endpoint), prompt("details"))


def corrected_by(endpoint: Endpoint) -> str:
    return PAID + digest(endpoint.model, prompt("correction"))
