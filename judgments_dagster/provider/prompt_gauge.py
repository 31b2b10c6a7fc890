"""Notices a server that cuts the prompt to its context without a word, by the tokens that it says it read."""

from collections import deque
from statistics import median

from judgments_dagster.provider.faults import PromptWasCut

# A count below this is not a cut prompt, but a server that leaves out its cached tokens.
_SMALLEST_CONTEXT = 2000
# Characters a token. Tokenizers take 3 to 4 of an Italian judgment; a prompt cut by a sixth seems a fifth denser.
_DENSEST, _DENSEST_AT_A_CONTEXT = 4.7, 4.1
_DENSER, _DENSER_AT_A_CONTEXT = 1.17, 1.1  # times the usual of this model


class PromptGauge:
    def __init__(self) -> None:
        self._densities: deque[float] = deque(maxlen=25)
        self._most_tokens = 0

    def check(self, tokens: int, characters: int) -> None:
        if not tokens:
            return
        density = characters / tokens
        if tokens >= _SMALLEST_CONTEXT and density > self._densest(tokens):
            raise PromptWasCut(tokens, characters)
        if density <= _DENSEST:
            self._densities.append(density)
            self._most_tokens = max(self._most_tokens, tokens)

    def _densest(self, tokens: int) -> float:
        # Contexts are multiples of 1,024 tokens, and a cut prompt fills one to within a few.
        fills_a_context = (tokens + 8) % 1024 <= 16
        if not self._densities:
            return _DENSEST_AT_A_CONTEXT if fills_a_context else _DENSEST
        if tokens < 0.98 * self._most_tokens:  # the server has read longer ones
            return _DENSEST
        return min(_DENSEST, median(self._densities) * (_DENSER_AT_A_CONTEXT if fills_a_context else _DENSER))
