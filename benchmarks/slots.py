"""How busy 256 slots stay against a provider that takes 2 s: python -m benchmarks.slots PDFS"""

import sys
import tempfile
import threading
import time
from pathlib import Path

from benchmarks.measure import judgments
from benchmarks.scale import with_model
from tests.support.provider import Provider

SLOTS = 256

if __name__ == "__main__":
    samples = []

    def watch():
        while True:
            samples.append(provider.in_flight)
            time.sleep(0.05)

    with tempfile.TemporaryDirectory() as home, Provider(keep_requests=False).serving() as provider:
        provider.delay = 2
        threading.Thread(target=watch, daemon=True).start()
        judgments(
            "run", sys.argv[1], environment=with_model(Path(home), provider.url) | {"JUDGMENTS_CONCURRENCY": str(SLOTS)}
        )
    busy = [place for place, count in enumerate(samples) if count]
    window = samples[busy[0] : busy[-1] + 1]
    print(
        f"{100 * sum(window) / len(window) / SLOTS:.1f}% of {SLOTS} slots from the first request to the last, "
        f"{max(window)} at most"
    )
