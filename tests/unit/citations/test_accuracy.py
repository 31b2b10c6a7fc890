from benchmarks.parser_accuracy import f1, score


def test_accuracy_on_the_reference_data(data):
    assert f1(*score(data, "citations/phrases.jsonl")) >= 98.5
    assert score(data, "cases/citations.jsonl")[1:] == (0, 0)
    assert score(data, "cases/more_citations.jsonl")[1:] == (0, 0)
    # The documents' lists leave out some citations that they hold, so only what is missed is held to zero.
    right, extra, missed = score(data, "citations/documents.jsonl")
    assert missed == 0
    assert extra <= 17 < right
