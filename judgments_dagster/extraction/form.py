"""Checks that an issue's text is a single "Se + congiuntivo" clause."""

import re

# No list has every verb, and a present subjunctive ends as nouns do. So the check looks for what is wrong instead.
_INDICATIVE = re.compile(
    r"(?<![\w'’])(?:è|sono|era|erano|ha|hanno|aveva|deve|devono|doveva|può|possono|poteva|va|vanno|viene|vengono|allora"
    r"|sarà|spetta|spettano|sussiste|sussistono|comporta|comportano|occorre|richiede|impone|consente|esclude|rende"
    r"|decorre|interrompe|sospende|preclude|determina|rientra|rileva|basta|manca|mancano|resta|risulta"
    r"|giustifica|indica|prevede|ricorre|produce|vale|si (?:applica|applicano|configura|prescrive|estende)"
    r"|\w{3,}isc(?:e|ono))(?![\w'’])",
    re.IGNORECASE,
)
_SUBORDINATE = re.compile(
    r"\b(?:che|cui|quale|quali|quando|qualora|poiché|perché|in quanto|laddove|ove|dove|come|quanto|anche se)\b",
    re.IGNORECASE,
)
# After one of these the word is a noun: "la determina", "della determina".
_ARTICLE = re.compile(r"\b(?:la|una|della|alla|dalla|nella|sulla|di|con)\s+$", re.IGNORECASE)
_SECOND_SENTENCE = re.compile(r"[?!]|(?:\w{6}|\d\)?)\.\s+[A-ZÈ][\w']*\s+[a-zà-ù]")
_SECOND_QUESTION = re.compile(r"[;,]\s*(?:e\s+)?se\b|\be\s+se\b")
_FEWEST_WORDS = 4


def form_fault(text: str) -> str | None:
    """What is wrong with it, in the words that the model is told."""
    if not text.startswith(("Se ", "Se, ")):
        return 'non comincia con "Se"'
    if _SECOND_SENTENCE.search(text):
        return "non è una sola frase chiusa dal punto"
    if _SECOND_QUESTION.search(text):
        return "pone più di una domanda"
    if len(text.split()) < _FEWEST_WORDS:
        return "non pone una questione"
    # An indicative outside a subordinate clause makes it a rule, "Se X, Y è nullo", and no longer a question.
    for clause in text.split(","):
        for verb in _INDICATIVE.finditer(clause):
            if not _SUBORDINATE.search(clause, 0, verb.start()) and not _ARTICLE.search(clause, 0, verb.start()):
                return f'"{verb[0]}" è all\'indicativo'
    return None


def is_well_formed(text: str) -> bool:
    return form_fault(text) is None
