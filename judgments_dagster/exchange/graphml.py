"""Writes a directed graph as GraphML, one element at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from judgments_dagster.runtime.private_files import private
from judgments_dagster.text.printable import UNPRINTABLE

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_ATTRIBUTES = {
    "node": {
        "label": "string",
        "kind": "string",
        "court": "string",
        "year": "int",
        "in_favour_of": "string",
        "issues": "int",
        "role": "string",
        "decision": "string",
        "section": "string",
        "fate": "string",
        "is_overturned": "boolean",
    },
    "edge": {"relation": "string", "reason": "string"},
}


class Node(NamedTuple):
    id: str
    attributes: dict[str, str | int | None]


class Edge(NamedTuple):
    source: str
    target: str
    attributes: dict[str, str | int | None]


def write_graphml(path: Path, elements: Iterable[Node | Edge]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb", opener=private) as file, etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for owner, attributes in _ATTRIBUTES.items():
                for name, type_ in attributes.items():
                    xml.write(
                        etree.Element("key", {"id": name, "for": owner, "attr.name": name, "attr.type": type_}), "\n"
                    )
            with xml.element("graph", edgedefault="directed"):
                for item in elements:
                    element = (
                        etree.Element("node", id=item.id)
                        if isinstance(item, Node)
                        else etree.Element("edge", source=item.source, target=item.target)
                    )
                    for name, value in item.attributes.items():
                        if value is not None:
                            written = str(value).lower() if isinstance(value, bool) else str(value)
                            etree.SubElement(element, "data", key=name).text = UNPRINTABLE.sub(" ", written)
                    xml.write(element, "\n")
