"""Learns what requests really cost, so that enough is set aside for each."""


class CostWatch:
    """The price table may be wrong, and some models bill thinking beyond the room that they were given."""

    def __init__(self) -> None:
        self.has_learnt = False
        # The dearest reply so far, and the most that the table allowed for it.
        self._dearest = self._allowed = 0.0

    def most_usd(self, by_the_table: float) -> float:
        """No less than the dearest, since the price may be by the request; more for a larger request."""
        larger = max(1.0, by_the_table / self._allowed) if self._allowed else 1.0
        return max(by_the_table, self._dearest * larger)

    def note(self, cost_usd: float, by_the_table: float) -> None:
        self.has_learnt = True
        if cost_usd > self._dearest or (cost_usd == self._dearest and by_the_table > self._allowed):
            self._dearest, self._allowed = cost_usd, by_the_table
