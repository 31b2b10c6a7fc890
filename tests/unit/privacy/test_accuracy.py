from benchmarks.masking import leaks, masked_words, paper_texts, read_labels


def test_at_most_one_surname_in_twenty_gets_out(reference_data):
    found = leaks(reference_data, read_labels(reference_data))
    assert found.surnames_out * 20 <= found.persons, found.left


def test_at_most_one_word_in_two_thousand_of_anonymised_judgments_is_masked(reference_data):
    masked, words = masked_words(paper_texts(reference_data))
    assert len(masked) * 2000 <= words, masked
