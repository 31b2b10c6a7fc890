"""What a response says that it cost."""

import json
from typing import Any

from judgments_dagster.provider.accounts import Usage
from judgments_dagster.provider.endpoint import CHARACTERS_PER_TOKEN, Endpoint


def read_usage(response: dict[str, Any], endpoint: Endpoint, characters: int) -> Usage:
    """What the provider reports, or an estimate where it reports nothing."""
    usage = as_object(response.get("usage"))
    if not usage:
        if not response.get("choices"):
            return Usage()
        return estimated_usage(endpoint, characters, len(json.dumps(response["choices"])))
    details = as_object(usage.get("prompt_tokens_details"))
    sent = prompt_tokens(response) or characters // CHARACTERS_PER_TOKEN
    cached = min(
        sent, _count(usage, "prompt_cache_hit_tokens", "cache_read_input_tokens") or _count(details, "cached_tokens")
    )
    written = _count(details, "cache_write_tokens") or _count(
        usage, "cache_write_tokens", "cache_creation_input_tokens"
    )
    received = _output_tokens(usage, sent)
    listed = endpoint.cost(sent, cached, received, written_tokens=written)
    billed = _billed(usage)
    # A gateway that does not know the price says 0.
    if billed or (billed == 0 and endpoint.model.endswith(":free")):
        return Usage(sent, cached, received, billed or 0, is_billed=True)
    return Usage(sent, cached, received, listed)


def estimated_usage(endpoint: Endpoint, characters: int, reply_characters: int) -> Usage:
    sent, received = characters // CHARACTERS_PER_TOKEN, reply_characters // CHARACTERS_PER_TOKEN
    return Usage(sent, 0, received, endpoint.cost(sent, 0, received), is_estimate=True)


def prompt_tokens(response: dict[str, Any]) -> int:
    return _count(as_object(response.get("usage")), "prompt_tokens")


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _output_tokens(usage: dict[str, Any], sent: int) -> int:
    """With thinking, which OpenAI counts among the completion's tokens and Gemini only in the total."""
    completion = _count(usage, "completion_tokens")
    thinking = _count(as_object(usage.get("completion_tokens_details")), "reasoning_tokens")
    return max(completion + thinking if thinking > completion else completion, _count(usage, "total_tokens") - sent)


def _billed(usage: dict[str, Any]) -> float | None:
    """With the user's own key, OpenRouter's `cost` is only its fee, and the model's host bills the rest."""
    own, upstream = (
        _money(usage.get("cost")),
        _money(as_object(usage.get("cost_details")).get("upstream_inference_cost")),
    )
    is_apart = not own or usage.get("is_byok", upstream and upstream > own)
    return (own or 0) + upstream if upstream and is_apart else own


def _money(value: Any) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < 1e6 else None


def _count(figures: dict[str, Any], *names: str) -> int:
    return next((value for name in names if isinstance(value := figures.get(name), int) and 0 < value < 2**31), 0)
