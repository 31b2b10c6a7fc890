"""The shapes of the model's replies. Their keys are Italian, like the prompts."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from judgments_dagster.text.printable import UNPRINTABLE


def _tidy(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("il campo è vuoto")
    return text


def _at_most(bound: str, limit: int) -> Any:
    """Makes a small model stop, on servers that generate by the schema. A longer reply is still valid."""
    return Field(json_schema_extra={bound: limit})


_Lowered = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Phrase = Annotated[str, AfterValidator(_tidy), _at_most("maxLength", 200)]
Sentence = Annotated[str, AfterValidator(_tidy), _at_most("maxLength", 600)]
Question = Annotated[
    str, AfterValidator(_tidy), AfterValidator(_not_blank), Field(json_schema_extra={"minLength": 1, "maxLength": 600})
]
Paragraph = Annotated[str, AfterValidator(_tidy), _at_most("maxLength", 1800)]


class ListedIssue(BaseModel):
    titolo: Phrase
    testo: Question
    esito: Sentence
    favorevole_a: Annotated[Literal["contribuente", "ufficio", "altro"], _Lowered]
    riassunto: Paragraph


class MenuChoice(BaseModel):
    n: int
    motivo: Sentence


class OtherSource(BaseModel):
    tipo: Annotated[Literal["norma", "giurisprudenza", "principio", "prassi"], _Lowered]
    fonte: Phrase
    motivo: Sentence


class Details(BaseModel):
    fatti: Annotated[list[Sentence], _at_most("maxItems", 10)]
    fonti: Annotated[list[MenuChoice], _at_most("maxItems", 40)]
    altre_fonti: Annotated[list[OtherSource], _at_most("maxItems", 10)] = []
    ragionamento: Paragraph


class WholeIssue(Details, ListedIssue):
    pass


class IssueList(BaseModel):
    questioni: Annotated[list[ListedIssue], _at_most("maxItems", 40)]


class WholeIssues(BaseModel):
    questioni: Annotated[list[WholeIssue], _at_most("maxItems", 40)]


class Correction(BaseModel):
    testo: Question


SHAPES: dict[str, type[BaseModel]] = {shape.__name__: shape for shape in (IssueList, WholeIssues, Details, Correction)}
