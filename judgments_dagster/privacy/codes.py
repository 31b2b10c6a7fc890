"""Masks the personal data that the portal leaves in clear. Names are not detected."""

import re

_TAX_CODE = r"[A-Z]{3} ?[A-Z]{3} ?[\dLMNP-V]{2}[ABCDEHLMPRST][\dLMNP-V]{2} ?[A-Z][\dLMNP-V]{2}\d ?[A-Z]"
_IBAN = r"(?:IT|SM) ?\d\d ?[A-Z](?:\s?\d){10}(?:\s?[A-Z\d]){12}|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}[A-Z\d]{0,3}"
_CODES = re.compile(
    rf"(?<![A-Z\d])(?:{_TAX_CODE}|(?P<iban>{_IBAN})|(?:IT ?)?(?P<vat>\d{{11}}))(?![A-Z\d])", re.IGNORECASE | re.ASCII
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+")
_VAT_LABEL = re.compile(r"(?:iva|p\.\s?i|c\.?\s?f|fisc(?:ale)?)\b\W{0,4}(?:n\W{0,3})?$", re.IGNORECASE)
# Every code has one of these runs. Looking for them first skips most texts at little cost.
_HINT = re.compile(r"\d(?:\d{10}|\d\s?[A-Za-z]\s?\d|[A-Za-z]\b|\d \w{4} |\d[A-Za-z]{4})")


def mask(text: str) -> str:
    """Stars over tax codes, VAT numbers, IBANs and e-mail addresses. The length stays, so offsets hold."""
    if "@" in text:
        text = _EMAIL.sub(lambda match: "*" * len(match[0]), text)
    pieces, done = [], 0
    for hint in _HINT.finditer(text):
        for code in _CODES.finditer(text, max(done, hint.start() - 20), hint.end() + 45):
            if code.start() <= hint.start() < code.end() and _is_personal(code):
                pieces += [text[done : code.start()], "*" * len(code[0])]
                done = code.end()
    return "".join([*pieces, text[done:]])


def _is_personal(code: re.Match[str]) -> bool:
    """Check digits tell these from the numbers of notices."""
    if vat := code["vat"]:
        doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(vat))
        return sum(doubled) % 10 == 0 or bool(_VAT_LABEL.search(code.string, max(0, code.start() - 20), code.start()))
    if iban := code["iban"]:
        compact = "".join(iban.split()).upper()
        return compact[:2] in ("IT", "SM") or int("".join(str(int(c, 36)) for c in compact[4:] + compact[:4])) % 97 == 1
    return True
