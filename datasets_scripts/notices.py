"""What a user should know about a read, said once however many rows or files it concerns."""

import logging
from collections import Counter


class Notices:
    def __init__(self, logger: logging.Logger) -> None:
        self._logger = logger
        self._told: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def tell(self, place: str, choice: str) -> None:
        """Log a choice made for the user, unless it was made for an earlier file too."""
        if choice not in self._told:
            self._told.add(choice)
            self._logger.info("%s: %s", place, choice)

    def count(self, place: str, loss: str) -> None:
        """Count something that was changed or left out, for `report`."""
        self._counts[loss] += 1
        self._first_places.setdefault(loss, place)

    def report(self) -> None:
        for loss, count in self._counts.items():
            first = "the first " if count > 1 else ""
            self._logger.warning("%s: %d, %sin %s.", loss, count, first, self._first_places[loss])
        self._counts.clear()
        self._first_places.clear()
