"""Checks that an issue's text is a single "Se + congiuntivo" clause."""

import re

_SUBJUNCTIVES = (
    "si|poss|debb|abbi|veng|valg|occorr|sussist|esist|richied|escluda|esclud|preclud|decorr|interromp|sospend|rend|produc|impong|consent"
    "|ricorr|incid|gravi|derivi|comprend|assolv|permett|prevalg|esigg|rimang|permang|vad|facci|di|sti|attribuisc|estend|estingu|conduc|ammett"
    "|possied|prescriv|assum|consegu|discend|dipend|decad|compet|serv|riduc|rispond|risolv|perd|copr|includ|attend|concorr|spinga|sorg"
)
_IN_I = (
    "rech|indich|spett|comport|determin|rilev|bast|applich|integr|configur|legittim|giustifich|viol|oper|rientr|necessit|implich|san|liber|esoner"
    "|rappresent|risult|rest|grav|vincol|invalid|infici|ost|prov|dimostr|cess|obbligh|autorizz|import|gener|pregiudich|soddisf|rispett|trov|super"
)
_SUBJUNCTIVE = re.compile(
    rf"\b(?:(?:{_SUBJUNCTIVES})(?:a|ano)|(?:{_IN_I})(?:i|ino)|\w+isca(?:no)?|foss(?:e|ero)|(?!interesse|esse|stesse|tasse|classe|spesse|connesse|emesse|concesse|messe|omesse|ammesse|commesse|scommesse|premesse|rimesse|fisse|casse|basse|espresse|pregresse)\w+[aei]ss(?:e|ero))\b",
    re.IGNORECASE,
)
_INDICATIVE = re.compile(
    r"(?<![\w'’])(?:è|sono|era|erano|ha|hanno|deve|devono|può|possono|va|vanno|viene|spetta|sussiste|comporta|allora)(?![\w'’])",
    re.IGNORECASE,
)
_SUBORDINATE = re.compile(
    r"\b(?:che|cui|quale|quali|quando|qualora|poiché|perché|in quanto|laddove|ove|dove|come|quanto|anche se)\b",
    re.IGNORECASE,
)
_SECOND_SENTENCE = re.compile(r"[?!]|(?:\w{6}|\d\)?)\.\s+[A-ZÈ][\w']*\s+[a-zà-ù]|[;,]\s*(?:e\s+)?se\b|\be\s+se\b")


def is_well_formed(text: str) -> bool:
    if not text.startswith(("Se ", "Se, ")) or _SECOND_SENTENCE.search(text) or not _SUBJUNCTIVE.search(text):
        return False
    # An indicative outside a subordinate clause makes it a rule, "Se X, Y è nullo", and no longer a question.
    for clause in text.split(","):
        if (verb := _INDICATIVE.search(clause)) and not _SUBORDINATE.search(clause, 0, verb.start()):
            return False
    return True
