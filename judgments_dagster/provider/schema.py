"""A reply's shape as a JSON schema that providers accept."""

from functools import cache
from typing import Any

from pydantic import BaseModel


@cache
def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The JSON schema as strict modes want it: no references, every key required, no other key allowed."""
    schema = shape.model_json_schema()

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        node = {key: value for key, value in node.items() if key not in ("title", "default", "$defs")}
        if "properties" in node:
            properties = {name: strict(child) for name, child in node["properties"].items()}
            return node | {"properties": properties, "required": list(properties), "additionalProperties": False}
        return node | {"items": strict(node["items"])} if "items" in node else node

    return strict(schema)


@cache
def shared_schema(shapes: tuple[type[BaseModel], ...]) -> dict[str, Any]:
    """One schema for the turns of a conversation. Each turn fills its own keys, and leaves the others null."""
    properties = {
        name: {"anyOf": [schema, {"type": "null"}], "description": "null se il compito non lo chiede"}
        for shape in shapes
        for name, schema in strict_schema(shape)["properties"].items()
    }
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
