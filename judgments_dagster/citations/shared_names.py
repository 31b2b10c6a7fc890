"""Decides whether a bare "TUIR", "T.U. IVA" or "testo unico del registro" is the old act or the one of 2027."""

from judgments_dagster.citations.acts import GLOSS, parse_act
from judgments_dagster.citations.consolidated import FIRST_YEAR_IN_FORCE, SHARED_NAMES, meanings, undated
from judgments_dagster.citations.grammar import rule
from judgments_dagster.citations.legislation import Mention
from judgments_dagster.citations.model import Source
from judgments_dagster.citations.numbering import YEAR

_YEARS = rule(rf"(?<!\d){YEAR}")
_NOW = rule(r"""
    [\s,(]*+
    (?: ora | oggi | attuale                             # TUIR, ora art. 118
      | (?:(?:poi|ora|oggi)\s)? (?:trasfus|confluit)[oaie]  # TUIR, poi trasfuso nell'art. 118
    )\b [^;.\d]{0,20}
""")


def settle_shared_names(text: str, mentions: list[Mention]) -> None:
    """Gives each such mention its act, or leaves it the name, which has no identifier."""
    for name, (old, new) in SHARED_NAMES.items():
        bare = [mention for mention in mentions if mention.act and mention.act.source.type == name]
        numbered = [m for m in mentions if m.act and undated(m.act.source) in (old, new)] if bare else []
        for mention in bare:
            assert mention.act
            if meant := _meant(text, mention, numbered, old, new):
                mention.act.source = meant._replace(annex=mention.act.source.annex)


def _meant(text: str, mention: Mention, numbered: list[Mention], old: Source, new: Source) -> Source | None:
    assert mention.act
    cited = [(undated(other.act.source), other.act, other) for other in numbered if other.act]
    if not any(source == new for source, _, _ in cited):
        # For twenty years "il nuovo TUIR" has meant the text as renumbered in 2004.
        in_doubt = mention.act.age == "new" and max(map(int, _YEARS.findall(text)), default=0) >= FIRST_YEAR_IN_FORCE
        return None if in_doubt else old
    if mention.act.age:
        return new if mention.act.age == "new" else old
    if any(source == new and _NOW.fullmatch(text, mention.end, other.start) for source, _, other in cited):
        return old  # "art. 109 TUIR, ora art. 118 d.lgs. 117/2026"
    with_same_article = {source for source, _, other in cited if set(other.articles) & set(mention.articles)}
    if len(with_same_article) == 1:
        return with_same_article.pop()
    # "TUIR (d.lgs. 117/2026)", or "d.lgs. 117/2026 (TUIR)"
    called_so = {source for source, act, _ in cited if act.shared_name or _is_glossed(text, act.end, new)}
    return new if called_so == {source for source, _, _ in cited} == {new} else None


def _is_glossed(text: str, position: int, new: Source) -> bool:
    gloss = GLOSS.match(text, position)
    named = gloss and parse_act(text, gloss.end())
    return bool(named and named.shared_name and new in meanings(named.source))
