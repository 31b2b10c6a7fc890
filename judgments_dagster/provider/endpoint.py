"""Where requests go, in which dialect, and at what price: the settings completed from providers.toml."""

import re
import tomllib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.settings import Settings

# Italian prose runs at 3 to 4 characters a token. The low end keeps estimates on the safe side.
CHARACTERS_PER_TOKEN = 3
_TABLE = tomllib.loads((files(__package__) / "providers.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Endpoint:
    model: str
    base_url: str | None
    api_key: str | None = field(repr=False)
    json_schema: bool
    room_parameter: str
    options: dict[str, Any]
    context_tokens: int
    prices: tuple[float, float, float]
    peak_hours: list[int]
    price_is_known: bool
    unusable: str | None  # why no live request can be sent; a dry run and a batch file need none

    def cost(
        self, input_tokens: float, cached_tokens: float, output_tokens: float, at: datetime | None = None
    ) -> float:
        at = at or datetime.now(UTC)
        factor = 2 if at.weekday() < 5 and at.hour in self.peak_hours else 1
        fresh, cached, output = self.prices
        return factor * ((input_tokens - cached_tokens) * fresh + cached_tokens * cached + output_tokens * output) / 1e6

    def check_usable(self) -> None:
        if self.unusable:
            raise JudgmentsError(self.unusable)

    def describe(self, fault: Exception) -> str:
        """Its message as it may be stored and shown: without the key."""
        message = str(fault).replace("\0", "")
        return message.replace(self.api_key, "[key]") if self.api_key and len(self.api_key) > 3 else message


def endpoint_for(settings: Settings) -> Endpoint | None:
    if not (name := settings.model):
        return None
    key = settings.api_key.get_secret_value().strip() if settings.api_key else None
    provider = _provider(name, settings.base_url, key)
    known_as = max((start for start in _TABLE["models"] if name.startswith(start)), key=len)
    model = _TABLE["models"][known_as]
    own_input = settings.price_input
    own = (own_input, own_input if settings.price_cached is None else settings.price_cached, settings.price_output)
    fresh, cached, output = (
        listed if price is None else price for price, listed in zip(own, model["prices"], strict=True)
    )
    base_url = settings.base_url or provider.get("base_url")
    unusable = None
    if not base_url:
        unusable = f"No provider is known for the model {name}. Set JUDGMENTS_BASE_URL to its endpoint."
    elif provider and not key:
        unusable = f"{base_url} needs a key. Set JUDGMENTS_API_KEY."
    elif key and not (key.isascii() and key.isprintable()):
        unusable = "JUDGMENTS_API_KEY holds characters that no key has. Copy it again."
    options = provider.get("options", {"temperature": 0}) | model.get("options", {}) | settings.request_options
    return Endpoint(
        model=name,
        base_url=base_url and base_url.rstrip("/").removesuffix("/chat/completions"),
        api_key=key,
        json_schema=provider.get("json_schema", True),
        room_parameter=provider.get("room_parameter", "max_tokens"),
        options={option: value for option, value in options.items() if value is not None},
        context_tokens=settings.context_tokens or model["context"],
        prices=(fresh, cached, output),
        peak_hours=model.get("peak_hours", []) if own_input is None else [],
        price_is_known=bool(known_as) or None not in own,
        unusable=unusable,
    )


def _provider(model: str, base_url: str | None, key: str | None) -> dict[str, Any]:
    providers: dict[str, dict[str, Any]] = _TABLE["providers"]
    for provider in providers.values():
        if base_url:
            if urlsplit(base_url).hostname == urlsplit(provider["base_url"]).hostname:
                return provider
        elif re.search(provider["models"], model) and (key or "").startswith(provider.get("key_prefix", "")):
            return provider
    return {}
