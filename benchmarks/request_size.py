"""The characters a judgment that no prefix cache can serve: python -m benchmarks.request_size"""

import json
import tempfile
from pathlib import Path

from benchmarks.corpus import reference_data
from benchmarks.measure import judgments
from benchmarks.scale import with_model
from tests.support.provider import Provider, good_reply


def uncached_characters(requests):
    """A cache serves the system prompt, and any request that begins with an earlier one and its reply."""
    seen, total = set(), 0
    for body in requests:
        messages = tuple(message["content"] for message in body["messages"])
        served = max((length for length in range(len(messages) + 1) if messages[:length] in seen), default=0)
        total += sum(map(len, messages[served:]))
        seen |= {messages[:1], messages, (*messages, json.dumps(good_reply(body), ensure_ascii=False))}
    return total


if __name__ == "__main__":
    folder = reference_data().absolute() / "paper/judgments"
    count = len(list(folder.iterdir()))
    with tempfile.TemporaryDirectory() as home, Provider().serving() as provider:
        judgments("run", folder, environment=with_model(Path(home), provider.url))
    print(
        f"{uncached_characters(provider.requests) / count:,.0f} characters a judgment, in "
        f"{len(provider.requests) / count:.1f} requests"
    )
