from benchmarks.masking import leaks, masked_words, paper_texts, read_labels


def test_at_most_one_surname_in_twenty_gets_out(data):
    found = leaks(data, read_labels(data))
    assert found.surnames_out * 20 <= found.persons, found.left


def test_at_most_one_word_in_two_thousand_of_anonymised_judgments_is_masked(data):
    masked, words = masked_words(paper_texts(data))
    assert len(masked) * 2000 <= words, masked
