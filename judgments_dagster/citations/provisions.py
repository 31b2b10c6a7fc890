"""Parses the parts of an act that a citation points at: "artt. 3, comma 1, lett. a) e b), e 4-bis"."""

import re
from dataclasses import dataclass

from judgments_dagster.citations.model import Provision
from judgments_dagster.citations.numbering import DATE, NUMBER_SIGN, pattern

MAX_MEMBERS = 200
_MAX_DASH_RANGE = 30  # "artt. 32-390" is a list of two

_LEVEL_WORDS = {
    "all": r"allegat[oi]|all(?=\.)",
    "cons": r"considerando",
    "art": r"articol[oi]|art[ic]olo|articlo|artt?|artic|artl|artr|arrt|att(?=\.\s*\d)|ari(?=\.\s*\d)",
    "comma": r"comm[ai]|comm|cornm[ai]|cormna|coma|com|co|cc?(?=\.?\s*\d)|paragraf[oi]|parr?|§§?",
    "let": r"letter[ae]|lett?",
    "num": NUMBER_SIGN,
    "punto": r"punt[oi]",
    "periodo": r"period[oi]",
}
_DEPTH = {"all": 0, "cons": 1, "art": 1, "comma": 2, "let": 3, "num": 4, "punto": 4, "periodo": 5}
_ORDINAL_WORDS = ["primo", "secondo", "terzo", "quarto", "quinto", "sesto", "settimo", "ottavo", "nono", "decimo"]
_ORDINAL_WORDS += ("undicesimo", "dodicesimo", "tredicesimo", "quattordicesimo", "quindicesimo", "sedicesimo")
_ORDINALS = {word: str(number) for number, word in enumerate(_ORDINAL_WORDS, 1)}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}
LATIN_SUFFIX = (
    r"(?:(?:un|duo|ter|quater|quin(?:quies)?|se[xp](?:ies|ties)?|octies|novies|duode|unde)?(?:dec|vic)ies"
    r"|bis|ter|quater|quinqu?ies|sexies|septies|octies|no[nv]ies)"
)
_SUFFIX = rf"(?:[\s/.,-]{{0,5}}+{LATIN_SUFFIX}(?:\.?\d(?![\d/]))?(?![a-z]))?"
_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})(?![a-z'])"
ORDINAL = rf"(?:{'|'.join(_ORDINAL_WORDS)}|ultim[oa]|penultimo|prima|seconda|{_ROMAN}[°^]?|\d\d?\s?[°^o]?)"
# Not the start of "546/92", of a date or of an amount.
_NUMBER = rf"(?!{DATE})\d{{1,4}}+(?!\s?/\s?\d|[.,]\d\d\d(?!\d)|\d|\s?%)(?:\.\d(?![\d/.]))?°?{_SUFFIX}"
_VALUES = {
    "all": pattern(rf"\d\d?(?![\d/])|{_ROMAN}|[a-h](?![a-z'.])"),
    "art": pattern(rf"{_NUMBER}|unico"),
    "comma": pattern(rf"{_NUMBER}|(?:{'|'.join(_ORDINAL_WORDS)}|{_ROMAN}(?!\.\s*\d))[°^]?{_SUFFIX}"),
    "let": pattern(rf"[(\"“]?(?P<letter>([a-z])\2?)(?![a-z']|\.[a-z]){_SUFFIX}\s?[)\"”]?{_SUFFIX}"),
    "num": pattern(rf"{_NUMBER}(?!\s+del\s+\d)\)?"),
}
_VALUES |= {"cons": _VALUES["art"], "punto": _VALUES["num"], "periodo": _VALUES["comma"]}

_GAP = r"[\s,(]*+"
_SAID = r"(?:(?:success|preced|citat|medesim|stess|predett|richiamat|menzionat|suddett|dett)[a-z]+\s++|cit\.\s*+)?"
_JOINT = rf"{_GAP}(?:\)[\s,]*+)?(?P<and>(?:ed?|nonch[eéè]'?|o)\s++)?"
_JOINT += (
    rf"(?:(?P<of>d(?:ell[ao]|egli|ell|el|ei))[\s']++|(?:[an]e?(?:ll[ao]|gli|ll|l|i)|dall|dal|il|l)[\s']++)?{_SAID}"
)
_LEVEL = "|".join(f"(?P<{level}>{words})" for level, words in _LEVEL_WORDS.items())
_KEYWORD = pattern(rf"{_JOINT}(?P<word>{_LEVEL})(?<![a-z](?=[a-z]))[\s.,:]*+(?:{NUMBER_SIGN})?(?P<from>dal?\s++)?")
# "secondo comma", "1° e 2° comma", "3 co.": the value comes first.
_ORDINAL_FIRST = pattern(
    rf"{_JOINT}(?P<word>(?P<first>{ORDINAL})(?:\s*+(?:,|ed?\s)\s*+(?P<second>{ORDINAL}))?[\s.]*+"
    r"(?:(?P<comma>comm[ai]|co(?:mm)?|c(?=\.(?!\s?[cp]))|cpv)|periodo|parte|inciso)(?![a-z])\.?)"
)
_ORDINAL_BEFORE = pattern(rf"(?<![a-z\d./]){ORDINAL}\s*+(?:ed?\s++{ORDINAL}\s*+)?$")
_FOLLOWED_BY_VALUE = pattern(rf"\s*+(?:\d|(?:{'|'.join(_ORDINAL_WORDS)})\b(?!\s+(?:periodo|cui|il|l|quanto)))")
_NEXT_VALUE = pattern(r"\s*+(?:(?P<dash>-)|(?P<to>al?\s)|,?\s*+(?:ed?|o|nonch[eéè])\s|,)\s*+(?:dal?\s++)?")
# Words that name no part of their own: "e ss.", "u.c.", a stray "i)".
_AND_FOLLOWING = pattern(
    r"[\s,]*+(?:e\s*+)?(?:(?:ss|segg?|sgg|seguenti|succ|u\.\s?c)(?![a-z])\.?|(?:punto\s++)?[a-z]\))"
)
_CAPOVERSO = pattern(r"[\s,]*+(?:cpv\b\.?|capoverso)")
_OWN_COMMA = pattern(r"[\s,]*+(?:comm[ai]|co\.)\s*+\d")
_NOT_A_PART = pattern(r"\s*+(?:ann[io]|mesi|giorni|gg|euro|per\s?cento|volte)\b")
_WORD_BREAKS = pattern(r"[^a-z0-9]")
_SUFFIXED = pattern(r"(.*?)(" + LATIN_SUFFIX + r"\d?)?")


@dataclass(slots=True)
class Member:
    provision: Provision
    start: int
    end: int


def parse_provisions(text: str, position: int, within: Provision = ()) -> list[Member]:
    """One article keyword and all that hangs on it. With `within`, only deeper levels of that provision."""
    return _ProvisionReader(text, position, within).read()


def parse_articles_without_keyword(text: str, position: int) -> list[Member]:
    """The "42" of "artt. 7 l. 212/2000 e 42 d.P.R. 600/1973"."""
    reader = _ProvisionReader(text, position, ())
    return reader.read() if reader.read_values("art", position, position) else []


def article_number(written: str) -> str | None:
    """ "14bis" from "14-bis"; None for what is no article's number."""
    return _canonical(written.lower()) if _VALUES["art"].fullmatch(written.lower()) else None


def ordinal_before(text: str, position: int, not_before: int) -> int:
    """Where "secondo comma" starts, given where its "comma" does."""
    ordinal = _ORDINAL_BEFORE.search(text, max(not_before, position - 24), position)
    return ordinal.start() if ordinal and parse_provisions(text, ordinal.start()) else position


class _ProvisionReader:
    def __init__(self, text: str, position: int, within: Provision) -> None:
        self.text, self.position = text, position
        self.members = [Member(within, position, position)] if within else []
        self.has_article = bool(within)
        self.many_articles = False

    def read(self) -> list[Member]:
        while len(self.members) < MAX_MEMBERS and (
            self._read_ordinal_first() or self._read_keyword() or self._read_second_paragraph()
        ):
            if following := _AND_FOLLOWING.match(self.text, self.position):
                self.position = following.end()
        if self.members:
            self.members[-1].end = self.position
        return self.members

    def _ordinal_first_at(self, position: int) -> re.Match[str] | None:
        match = _ORDINAL_FIRST.match(self.text, position)
        return None if not match or (match["comma"] and _FOLLOWED_BY_VALUE.match(self.text, match.end())) else match

    def _read_ordinal_first(self) -> bool:
        if not (match := self._ordinal_first_at(self.position)):
            return False
        self.position = match.end()
        if match["comma"] or "periodo" in match["word"]:
            for ordinal in filter(None, match.group("first", "second")):
                if "ultim" not in ordinal:
                    value = _canonical(ordinal.rstrip("o") if ordinal[0].isdigit() else ordinal)
                    self._add("comma" if match["comma"] else "periodo", value, match.start("word"))
        if self.many_articles:
            self._read_next_articles()
        return True

    def _read_second_paragraph(self) -> bool:
        """An article's "cpv." is its second comma."""
        if not (self.has_article and (match := _CAPOVERSO.match(self.text, self.position))):
            return False
        self.position = match.end()
        self._add("comma", "2", match.start())
        self._read_next_articles()
        return True

    def _read_next_articles(self) -> None:
        """The 160 of "artt. 156, terzo comma, e 160"."""
        joint = _NEXT_VALUE.match(self.text, self.position)
        if joint and not self._ordinal_first_at(joint.end()):
            self.read_values("art", joint.end(), joint.end())

    def _read_keyword(self) -> bool:
        if not (match := _KEYWORD.match(self.text, self.position)):
            return False
        level = next(level for level in _LEVEL_WORDS if match[level])
        if _DEPTH[level] <= _DEPTH["art"] and self.has_article and not (level == "all" and match["of"]):
            return False
        if match["of"] and self.has_article and level != "all":
            return False
        if level == "art":
            self.many_articles = match[level] in ("artt", "articoli")
        return self.read_values(level, match.start("word"), match.end())

    def read_values(self, level: str, start: int, position: int) -> bool:
        if not (value := _VALUES[level].match(self.text, position)):
            return False
        self.position = value.end()
        previous = _canonical(value[0], level)
        self._add(level, previous, start)
        while len(self.members) < MAX_MEMBERS and (joint := _NEXT_VALUE.match(self.text, self.position)):
            if self._ordinal_first_at(joint.end()):
                break
            if level != "art" and self._article_follows(level, joint.end()):
                level, previous = "art", ""
            value = _VALUES[level].match(self.text, joint.end())
            if not value or _NOT_A_PART.match(self.text, value.end()):
                break
            if (level in ("let", "all") and ")" not in value[0]) or (
                level == "comma" and value[0] in ("i", "secondo") and previous != "1"
            ):
                break  # "e", "a", "i" and "secondo" are words too
            current = _canonical(value[0], level)
            self.position = value.end()
            if joint["to"] or joint["dash"]:
                for between in _between(previous, current, MAX_MEMBERS if joint["to"] else _MAX_DASH_RANGE):
                    self._add(level, between, start)
            self._add(level, current, value.start())
            previous, start = current, value.start()
        return True

    def _article_follows(self, level: str, position: int) -> bool:
        """Whether the 39 of "artt. 32, comma 1, e 39" is an article rather than one more comma."""
        if not self.has_article or not (value := _VALUES["art"].match(self.text, position)):
            return False
        if level == "let" or _OWN_COMMA.match(self.text, value.end()):
            return True
        last = self.members[-1].provision[-1][1]
        is_next = last.isdigit() and value[0].isdigit() and int(value[0]) - int(last) == 1
        return self.many_articles and not is_next and "commi" not in self.text[self.members[-1].start : position]

    def _add(self, level: str, value: str, start: int) -> None:
        step = (level, value)
        last = self.members[-1] if self.members else None
        levels = [known for known, _ in last.provision] if last else []
        outermost = _DEPTH[levels[0]] if levels else 0
        if last is None:
            self.members.append(Member((step,), start, self.position))
        elif _DEPTH[level] < outermost:
            # Written from the inside out: "comma 2 dell'art. 17".
            for member in self.members:
                member.provision, member.end = (step, *member.provision), self.position
        elif (level not in levels and _DEPTH[level] > _DEPTH["comma"]) or _DEPTH[level] > _DEPTH[levels[-1]]:
            last.provision, last.end = (*last.provision, step), self.position
        else:
            kept = tuple(known for known in last.provision if _DEPTH[known[0]] < _DEPTH[level])
            self.members.append(Member((*kept, step), start, self.position))
        self.has_article |= _DEPTH[level] == _DEPTH["art"]


def _canonical(written: str, level: str = "comma") -> str:
    if written.isdigit():
        return written.lstrip("0") or "0"
    if written.replace(".", "").isdigit():
        return written
    parts = _SUFFIXED.fullmatch(_WORD_BREAKS.sub("", written))
    assert parts
    stem, suffix = parts.groups("")
    if level != "let" and stem and not stem.strip("ivx"):
        digits = [_ROMAN_DIGITS[letter] for letter in stem]
        stem = str(sum(-d if d < following else d for d, following in zip(digits, [*digits[1:], 0], strict=True)))
    return ("1" if stem == "unico" else _ORDINALS.get(stem, stem)) + suffix


def _between(first: str, last: str, limit: int) -> list[str]:
    if first.isdigit() and last.isdigit() and int(last) - int(first) <= limit:
        return [str(number) for number in range(int(first) + 1, int(last))]
    if len(first) == len(last) == 1 and first.isalpha() and last.isalpha():
        return [letter for letter in "abcdefghilmnopqrstuvz" if first < letter < last]
    return []
