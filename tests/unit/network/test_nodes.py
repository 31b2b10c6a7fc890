import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.issues import Cited, Reference
from judgments_dagster.network import nodes


@pytest.mark.parametrize(
    ("ref", "source"),
    [
        ("art. 7, comma 1, l. 212/2000", "urn:nir:stato:legge:2000;212~art7"),
        ("CTP Bari n. 58/2024", "ECLI:IT:CGT1BA:2024:58"),
        ("art. 3 l.r. 47/1993", "local:J:art. 3 l.r. 47/1993"),
    ],
)
def test_a_reference_is_parsed_only_if_it_lacks_its_parts(ref, source, monkeypatch):
    (citation,) = find_citations(ref)
    reference = Reference(id="D1", type=citation.kind, ref=ref)
    node = nodes.source_node(reference, "J")
    assert node.source == source
    monkeypatch.delattr(nodes, "_node_in")
    reference.cited = Cited.of(citation.source, citation.provision)
    assert nodes.source_node(reference, "J") == node
