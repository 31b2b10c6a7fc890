"""Lists of issues in a temporary file, so that two runs of a whole corpus can be compared in little memory."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping

from judgments_dagster.evaluation.alignment import Item


class SpooledLists(Mapping[str, list[Item]]):
    def __init__(self, lists: Iterable[tuple[str, list[Item]]]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[str, int] = {}
        for judgment, items in lists:
            self._places[judgment] = self._file.tell()
            pickle.dump(items, self._file)

    def __getitem__(self, judgment: str) -> list[Item]:
        self._file.seek(self._places[judgment])
        items: list[Item] = pickle.load(self._file)
        return items

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
