"""Finds the private persons that a judgment names."""

from collections import defaultdict
from itertools import combinations

from judgments_dagster.privacy import cues
from judgments_dagster.privacy.candidates import Candidate, find_candidates, is_also_a_word
from judgments_dagster.privacy.patterns import Pattern, uses, words_after, words_before
from judgments_dagster.privacy.slips import ends_of, is_slip
from judgments_dagster.privacy.vocabulary import vocabulary

# The folded words of a name. One that the judgment also uses as a word keeps its capital.
Person = tuple[str, ...]

_PARTIES_START = Pattern(r"pro(?:post|moss)[oaie]:?\s+(?:\S+\s+){0,3}?da|\n\s*tra:?\s*\n")
_PARTIES_END = Pattern(
    r"avverso|avente\s+ad\s+oggetto|atti\s+impugnati|svolgimento|\bfatt[oi]\b|(?:rilevato|ritenuto)\s+che"
    r"|per\s+(?:la\s+(?:cassazione|revocazione|riforma)|l'annullamento)"
)
# What stands before an entry in the list of the parties: a line's start, a comma, "2)", "e", a placeholder.
_ENTRY_STARTS = Pattern(r"(?:[\n,;:)]|\d\.|\n\s*-|_\d+|\b(?:ed?|da|contro|nonche|fallimento|confronti\s+di))[^\S\n]*$")
_BESIDE_A_CODE = Pattern(r"(?:\w+_\d+ ?)?- (?:cf_|p\.iva_|\d{11}|[a-z]{6}\d\d)")  # the portal's "Neri - CF_1"
_NEXT_IN_LIST = Pattern(r"(?:\s*\([^()]{0,60}\))?\s*(?:,|;|,?\s*\b(?:ed?|di)\b)\s*$")
_PLACE_AND_DATE = Pattern(r"(?s).*(?:cosi\W*\s+deciso|\n\s*[a-z]+,\s*(?:li\W*|il\s+)?\d\d?[\s./-]+\w+[\s./-]+\d{4})")
_LONGEST_HEADING = 4000  # characters before the parties; text that keeps a page's layout is mostly spaces
_LONGEST_PARTIES = 12_000
_USUAL_PARTIES = 600
_LONGEST_SIGNATURES = 1000
_WORDS_OF_SIGNATURES = 50
_USES_OF_A_WORD = 3  # in lower case; fewer may be a name carelessly typed


def find_persons(text: str, folded: str) -> list[Person]:
    """In the order of their first mention, each by the fullest form of the name."""
    cover = _list_of_parties(folded)
    found: dict[Person, bool] = {}  # whether it is surely no judge's
    judges: set[frozenset[str]] = set()  # their names, and each part of those
    last_end, last_was_judge = -1000, False
    for name in find_candidates(text, folded, cover):
        is_next = name.start - last_end < 100 and bool(_NEXT_IN_LIST.match(folded, last_end, name.start))
        before, after = words_before(folded, name.start), words_after(folded, name.end)
        is_party = name.start in cover and bool(_ENTRY_STARTS.search(folded, name.start - 100, name.start))
        is_a_colleague = is_next and last_was_judge and not cues.introduction(before)
        if name.start not in cover and (is_a_colleague or _is_judge(name, before, folded, judges)):
            judges.update(
                frozenset(part) for size in range(len(name.words)) for part in combinations(name.words, size + 1)
            )
            last_end, last_was_judge = name.end, True
            continue
        is_listed = is_party or (is_next and name.start in cover)
        is_private = _is_private(name.words, before, after, is_listed=is_listed) or (
            is_next and _shares_a_title(name.words, before, after)
        )
        if is_private and not _opens_a_sentence(name, before, text):
            found[name.words] = found.get(name.words) or name.start in cover or cues.is_private_title(before)
            last_end, last_was_judge = name.end, False
    # A judge is named again without the office. A surname alone may be a party's as well.
    private = [name for name, is_sure in found.items() if is_sure or len(name) == 1 or frozenset(name) not in judges]
    return [
        tuple(word.capitalize() if _is_a_common_word(word, text) else word for word in person)
        for person in merged(private)
    ]


def _list_of_parties(folded: str) -> range:
    if not (start := _PARTIES_START.search(folded, 0, _LONGEST_HEADING)):
        return range(0)
    end = _PARTIES_END.search(folded, start.end(), start.end() + _LONGEST_PARTIES)
    return range(start.end(), end.start() if end else start.end() + _USUAL_PARTIES)


def _is_private(name: Person, before: str, after: str, *, is_listed: bool) -> bool:
    known = vocabulary()
    words = [word for word in name if word not in known.particles]
    introduction = cues.introduction(before)
    if introduction == "title":
        return True
    if known.seldom_names.issuperset(words):
        return False
    is_full, is_firm = len(words) > 1, bool(cues.FIRM.match(after))
    if not is_firm and (introduction or cues.INTRODUCED.search(before[-45:])):
        return True
    is_place = not known.in_place_names.isdisjoint(words)
    is_born = after.lstrip(", ").startswith(("nato ", "nata "))
    is_listed = is_listed and not is_firm and (is_full or bool(_BESIDE_A_CODE.match(after)))
    is_described = is_born or (is_full and not is_firm and cues.is_described(before, after))
    has_given_name = is_full and not known.given_names.isdisjoint(words) and not is_place
    if not (is_listed or is_described or has_given_name) or cues.is_no_person(before, after):
        return False
    return is_listed or is_described or words[0] not in known.seldom_names  # "Piazza Mario Pagano"


def _shares_a_title(name: Person, before: str, after: str) -> bool:
    """The second of "i sigg. Neri e Verdi"."""
    is_plural = cues.SEVERAL.search(before)
    return bool(is_plural and not cues.FIRM.match(after) and not vocabulary().seldom_names.issuperset(name))


def _opens_a_sentence(name: Candidate, before: str, text: str) -> bool:
    """Of one word after a role, which may end a heading, as in "Conclusioni dell'appellante"."""
    if len(name.words) > 1 or cues.introduction(before) == "title":
        return False
    starts_line = text[max(0, name.start - 80) : name.start].rstrip(" \t").endswith("\n")
    is_only_use = starts_line and text.count(text[name.start : name.end]) == 1
    return is_also_a_word(name.words[0], text) or (
        is_only_use and not _BESIDE_A_CODE.match(text[name.end + 1 :][:40].lower())
    )


def _is_judge(name: Candidate, before: str, folded: str, judges: set[frozenset[str]]) -> bool:
    is_known = cues.has_academic_title(before) and frozenset(name.words) in judges
    return is_known or cues.is_judge(before, folded, name.end) or _is_signature(name, before, folded)


def _is_signature(name: Candidate, before: str, folded: str) -> bool:
    """A name that ends its line, after the place and date at the foot."""
    foot = len(folded) - _LONGEST_SIGNATURES
    if name.start < foot or folded[name.end :].partition("\n")[0].strip(" )") or cues.is_private_title(before):
        return False
    dated = _PLACE_AND_DATE.match(folded, max(0, foot), name.start)
    return bool(dated and len(folded[dated.end() :].split()) < _WORDS_OF_SIGNATURES)


def _is_a_common_word(word: str, text: str) -> bool:
    count = 0 if word in vocabulary().particles else uses(word, text)
    is_inflected = count and any(uses(word[:-1] + ending, text) for ending in "aeio" if ending != word[-1])
    return count >= _USES_OF_A_WORD or bool(is_inflected)


def merged(names: list[Person]) -> list[Person]:
    """A name that is part of another, give or take a slip, is the same person."""
    persons: list[Person] = []
    by_end = defaultdict[str, set[int]](set)  # so that a cover with hundreds of parties is not compared pair by pair
    for name in names:
        ends = [end for word in name for end in ends_of(word)]
        for place in sorted(set[int]().union(*(by_end[end] for end in ends))):
            if _is_part(name, persons[place]):
                break
            if _is_part(persons[place], name):
                persons[place] = name
                break
        else:
            place = len(persons)
            persons.append(name)
        for end in ends:
            by_end[end].add(place)
    return persons


def _is_part(name: Person, of: Person) -> bool:
    known = vocabulary()
    return all(
        word in of
        or word in known.particles
        or any(is_slip(word, other) and not known.given_names >= {word, other} for other in of)
        for word in name
    )
