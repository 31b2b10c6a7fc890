"""Corrects the pane that Dagster's UI shows beside the list of partitions.

It calls a partition "Materialized", in green, if it ever was, and shows the figures of that time. With these two edits
of its script it shows the latest event instead, which for an unfinished partition says how many judgments wait and why.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

_BUILD = Path(str(files("dagster_webserver"))) / "webapp/build"
_EDITS = {
    "latestMaterialization:null!=(a=l[0])?a:null": "latestMaterialization:null!=(a=o[0])?a:null",
    'm?(0,i.jsx)(t4.v,{intent:"success",children:"Materialized"})': (
        'm?(0,i.jsx)(t4.v,"MaterializationEvent"===m.__typename'
        '?{intent:"success",children:"Materialized"}:{intent:"warning",children:"Not finished"})'
    ),
}


@cache
def edited_scripts() -> dict[str, str]:
    """By the path of their address. Empty for a release of Dagster that these edits do not fit."""
    scripts = {}
    for file in _BUILD.glob("_next/static/chunks/*.js"):
        script = file.read_text("utf-8")
        if all(script.count(old) == 1 for old in _EDITS):
            for old, new in _EDITS.items():
                script = script.replace(old, new)
            scripts[f"/{file.relative_to(_BUILD).as_posix()}"] = script
    return scripts


def with_true_partition_pane(pages: ASGIApp) -> ASGIApp:
    scripts = edited_scripts()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        script = scripts.get(scope.get("path", ""))
        await (Response(script, media_type="text/javascript") if script else pages)(scope, receive, send)

    return serve
