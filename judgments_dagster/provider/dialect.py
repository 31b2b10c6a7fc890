"""The parameters that a request carries, and what to send instead when the provider refuses one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

JsonMode = Literal["schema", "object", "none"]

_ROOM_PARAMETERS = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_PLAINER_JSON: dict[JsonMode, JsonMode] = {"schema": "object", "object": "none"}
# A model that cannot stop thinking is asked to think as little as it can.
_MORE_EFFORT = {"none": "minimal", "minimal": "low"}
_THINKING = ("reasoning", "reasoning_effort", "thinking")
_PROTECTS_DATA = re.compile(
    r"stor|data|priva|reten|zdr|log(?!prob|it)|train|provider|region|geo|residen", re.IGNORECASE
)
_REFUSES = re.compile(
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|deprecated|mandatory|cannot|unavailable"
    r"|not (?:allowed|permitted|available)|must be|should be",
    re.IGNORECASE,
)
_JSON_MODE = re.compile(r"json_schema|json_object|response_format|response_schema|structured output|json mode", re.I)
# OpenRouter's words when no host of the model has all the parameters. It does not say which is missing.
_NAMES_NONE = "requested parameters"


class ProtectionRefused(Exception):
    """The provider refuses an option that keeps data private, and no request goes without it."""


@dataclass(frozen=True)
class Dialect:
    json_mode: JsonMode
    room_parameter: str
    options: dict[str, Any]

    def after_refusal(self, said: str, parameter: str | None) -> Iterator["Dialect"]:
        """What is worth a try, the smallest change first. Nothing, if the refusal is not about a parameter."""
        if _NAMES_NONE in said:
            yield from self._plainer()
        elif _REFUSES.search(said):
            named = [name for name in (*self.options, self.room_parameter) if _names(name, said, parameter)]
            if _JSON_MODE.search(f"{said} {parameter}") and self.json_mode in _PLAINER_JSON:
                yield replace(self, json_mode=_PLAINER_JSON[self.json_mode])
            elif named:
                yield from self._mended(named)

    def differences(self, first: "Dialect") -> list[str]:
        """What has been learnt since `first`, in words."""
        changes = [
            f"{name} is {json.dumps(self.options[name])}" if name in self.options else f"{name} is left out"
            for name, value in first.options.items()
            if self.options.get(name) != value
        ]
        if self.room_parameter != first.room_parameter:
            changes.append(f"{first.room_parameter} is sent as {self.room_parameter}")
        return changes

    def _mended(self, named: list[str]) -> Iterator["Dialect"]:
        if not (harmless := [name for name in named if not self._protects_data(name)]):
            raise ProtectionRefused(named[0])
        for name in harmless:
            if name == self.room_parameter:
                yield replace(self, room_parameter=_ROOM_PARAMETERS[name])
            elif name == "reasoning_effort" and self.options[name] in _MORE_EFFORT:
                yield replace(self, options=self.options | {name: _MORE_EFFORT[self.options[name]]})
            else:
                yield self._without(name)

    def _plainer(self) -> Iterator["Dialect"]:
        """The switch that stops thinking goes last, since thinking is billed."""
        bare = self._without(*(name for name in self.options if name not in _THINKING))
        modes = list(dict.fromkeys([self.json_mode, _PLAINER_JSON.get(self.json_mode, "none"), "none"]))
        for mode in modes:
            for dialect in (bare, bare._without(*_THINKING)):
                yield replace(dialect, json_mode=mode)

    def _without(self, *names: str) -> "Dialect":
        kept = {name: value for name, value in self.options.items() if name not in names or self._protects_data(name)}
        return replace(self, options=kept)

    def _protects_data(self, name: str) -> bool:
        return name in self.options and bool(_PROTECTS_DATA.search(json.dumps({name: self.options[name]})))


def _names(name: str, said: str, parameter: str | None) -> bool:
    if parameter:
        return parameter.partition(".")[0] == name
    # "provider" is also a plain word in errors, so it counts only in quotes or after a colon.
    pattern = r"""['"`]provider\b|: provider\b""" if name == "provider" else rf"(?<!\w){re.escape(name)}(?!\w)"
    return bool(re.search(pattern, said, re.IGNORECASE))


class Negotiation:
    """The dialect of one run. Each change is made once, whichever request meets the refusal."""

    def __init__(self, first: Dialect) -> None:
        self.first = self.dialect = first
        self._refused: list[Dialect] = []

    def learn(self, sent: Dialect, said: str, parameter: str | None) -> bool:
        """Whether there is another dialect to try."""
        if sent != self.dialect:
            return True
        # Where the refusal names nothing, each guess starts again from all that was wanted.
        base = self.first if _NAMES_NONE in said else sent
        untried = (one for one in base.after_refusal(said, parameter) if one != sent and one not in self._refused)
        if not (following := next(untried, None)):
            return False
        self._refused.append(sent)
        self.dialect = following
        return True
