import json

from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.citations import Citation, Source, find_citations
from judgments_dagster.citations.records import from_records, to_records

provisions = st.lists(st.tuples(st.text(), st.text()), max_size=4).map(tuple)


def test_keys_are_named_and_defaults_are_left_out():
    assert to_records(find_citations("art. 7, comma 1, l. 212/2000")) == [
        {
            "source": {"type": "legge", "number": "212", "year": 2000},
            "provision": [{"level": "art", "value": "7"}, {"level": "comma", "value": "1"}],
            "start": 0,
            "end": 28,
            "phrase": 0,
        }
    ]


@given(st.lists(st.builds(Citation, provision=provisions, role=..., from_context=...), max_size=3))
def test_citations_read_back_whatever_the_order_of_the_keys(citations):
    assert from_records(json.dumps(to_records(citations), sort_keys=True)) == citations


def test_unknown_keys_are_passed_over():
    record = {"source": {"type": "cass", "colour": "red"}, "start": 1, "end": 2, "phrase": 1, "weight": 3}
    assert from_records(json.dumps([record])) == [Citation(Source("cass"), (), 1, 2, 1)]
