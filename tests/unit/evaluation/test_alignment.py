from judgments_dagster.evaluation.alignment import Aligner, Item


def test_issues_are_aligned_one_to_one():
    given = [
        Item(text, "", frozenset())
        for text in ("Se la cartella sia prescritta", "Se la notifica sia valida", "Se la notificazione sia nulla")
    ]
    expected = [
        Item(text, "", frozenset())
        for text in ("Validità della notifica", "Spettanza del rimborso", "Se fossero prescritte le cartelle")
    ]
    assert Aligner(given + expected).align(given, expected) == [(0, 2), (1, 0)]
