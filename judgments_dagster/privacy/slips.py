"""Tells a slip of the typist or the scanner from another word."""

SHORTEST = 5  # letters; among shorter names, one letter makes another name


def is_slip(written: str, name: str) -> bool:
    """One letter is wrong, missing, added, or swapped with the next."""
    if len(name) < SHORTEST or abs(len(written) - len(name)) > 1:
        return False
    same = next((place for place, (one, other) in enumerate(zip(written, name, strict=False)) if one != other), None)
    if same is None:
        return True
    rest, wanted = written[same:], name[same:]
    return wanted[1:] in (rest, rest[1:]) or rest[1:] == wanted or rest[1::-1] + rest[2:] == wanted


def ends_of(word: str) -> tuple[str, str]:
    """A slip leaves one of them whole, so they find the names that are worth comparing."""
    return word[:2] + "-", "-" + word[-2:]
