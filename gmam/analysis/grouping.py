"""Groups requests that ask for the same thing, and reasons that say the same thing.

Embeddings only propose: "keep the bus" and "don't keep the bus" are neighbours. A request joins a group when
the entailment model finds that it asks for what the group's head asks for.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tqdm import tqdm

from gmam.analysis.defaults import MAX_CHECKS
from gmam.analysis.meaning import Meaning
from gmam.analysis.neighbours import Neighbours
from gmam.analysis.wording import is_negated, is_open_ended, plainly_differ, refers_back

# Cosines. The "specific" ones are taken without the topic that all the requests share.
_MIN_SIMILARITY = 0.55
_HIGH_SIMILARITY = 0.78
_MIN_SPECIFIC_SIMILARITY = 0.5
_HIGH_SPECIFIC_SIMILARITY = 0.65
_MIN_CENTRE_SIMILARITY = 0.6
_SLACK = 0.05
_MIN_REASON_SIMILARITY = 0.7
# Probabilities from the entailment model.
_ENTAILS = 0.6
_CONTRADICTS = 0.5
_DOES_NOT_CONTRADICT = 0.1

_HEADS_TRIED = 3
_MEMBERS_INDEXED = 8
_WITNESSES = 200
_MAX_CHECKS_PER_TRY = 4
_SHARE_OF_CHECKS_FOR_MERGING = 0.1
_WAVE = 256


@dataclass
class Grouping:
    groups: list[list[int]]  # indices into the wordings, each group's head first
    opposed: list[tuple[int, int]]  # indices into the groups


def group_statements(wordings: Sequence[str], weights: Sequence[int], meaning: Meaning) -> Grouping:
    """Distinct wordings that make one point, and the groups that take opposite sides. Weights count their writers."""
    if len(wordings) < 2:
        return Grouping([[index] for index in range(len(wordings))], [])
    return Grouping(RequestGrouper(wordings, meaning, MAX_CHECKS).group(weights, [True] * len(wordings)), [])


class RequestGrouper:
    """Groups distinct wordings, and stops trying after `max_checks` calls of the entailment model."""

    def __init__(self, wordings: Sequence[str], meaning: Meaning, max_checks: int) -> None:
        self._wordings, self._meaning, self._checks_left = wordings, meaning, max_checks
        self._vectors = meaning.embed(wordings)
        self._specifics = _without_shared_topic(self._vectors)
        self._neighbours = Neighbours(self._vectors)
        self._head_of: dict[int, int] = {}
        self._tried: dict[int, set[int]] = defaultdict(set)
        self.unchecked = 0  # wordings that stand alone because the checks ran out

    def group(self, weights: Sequence[int], is_tidy: Sequence[bool]) -> list[list[int]]:
        """Groups of indices into the wordings, each with its head first. A tidy one makes a better head."""
        can_lead = np.array([not refers_back(wording) for wording in self._wordings])
        lengths = np.array([max(len(wording.split()), 10) for wording in self._wordings])
        density = Neighbours(self._specifics).density(np.array(weights), _MIN_SPECIFIC_SIMILARITY)
        # Common, short wordings go first: they head the groups, and are checked before the checks run out.
        order = np.argsort(-density * can_lead * np.where(is_tidy, 1, 0.6) / lengths, kind="stable")
        groups = self._gather(deque(order.tolist()), can_lead)
        return self._split_off_dissenters(self._merge_twins(groups, weights))

    def _gather(self, waiting: deque[int], can_lead: np.ndarray) -> list[list[int]]:
        """Each wording joins a head or becomes one. They go in waves, so that the checks are batched."""
        reserve = int(self._checks_left * _SHARE_OF_CHECKS_FOR_MERGING)
        groups: dict[int, list[int]] = defaultdict(list)

        def place(index: int, head: int) -> None:
            groups[head].append(index)
            self._head_of[index] = head
            if can_lead[index] and len(groups[head]) <= _MEMBERS_INDEXED:
                self._neighbours.add(index)

        with tqdm(desc="Grouping requests", total=len(waiting), disable=None, leave=False, delay=1) as bar:
            while waiting:
                wave: list[tuple[int, int]] = []
                size = min(_WAVE, (self._checks_left - reserve) // _MAX_CHECKS_PER_TRY)
                while waiting and len(wave) < max(size, 1):
                    index = waiting.popleft()
                    neighbour = self._next_neighbour(index)
                    if neighbour is not None and size > 0:
                        wave.append((index, neighbour))
                        self._tried[index].add(self._head_of[neighbour])
                    else:
                        self.unchecked += neighbour is not None
                        place(index, index)
                refused = []
                for (index, neighbour), is_admitted in zip(wave, self._admit(wave), strict=True):
                    if is_admitted:
                        place(index, self._head_of[neighbour])
                    else:
                        refused.append(index)
                waiting.extendleft(reversed(refused))
                bar.update(len(self._head_of) - bar.n)
        return list(groups.values())

    def _next_neighbour(self, index: int) -> int | None:
        """The nearest member of a group not yet tried. Two tries are spare, as nearer groups may form."""
        tried = self._tried[index]
        if len(tried) >= _HEADS_TRIED + 2:
            return None
        untried = (
            neighbour
            for neighbour in islice(self._neighbours_by_group(index), _HEADS_TRIED)
            if self._head_of[neighbour] not in tried
        )
        return next(untried, None)

    def _neighbours_by_group(self, index: int) -> Iterator[int]:
        seen = set()
        for _, neighbour in self._neighbours.nearest(index, _MIN_SIMILARITY):
            head = self._head_of[neighbour]
            if head not in seen and self._is_near(index, neighbour):
                seen.add(head)
                # Staying near the head keeps a group from drifting, member by member, to another subject.
                if self._is_near(index, head, _SLACK) and not plainly_differ(
                    self._wordings[index], self._wordings[head]
                ):
                    yield neighbour

    def _admit(self, wave: list[tuple[int, int]]) -> np.ndarray:
        """For each wording and its neighbour, whether the wording belongs in the neighbour's group."""
        pairs = [(index, self._head_of[neighbour]) for index, neighbour in wave]
        entailment, contradiction = self._judge(pairs).T
        admitted = entailment >= _ENTAILS

        # The model misses many paraphrases. One that isn't against the head may imply its neighbour instead,
        # or be implied by the head.
        doubtful = [
            place
            for place in np.flatnonzero(~admitted & (contradiction < _DOES_NOT_CONTRADICT))
            if self._specific_similarity(*wave[place]) >= _HIGH_SPECIFIC_SIMILARITY
        ]
        via_neighbour = [place for place in doubtful if wave[place] != pairs[place]]
        admitted[via_neighbour] = self._judge([wave[place] for place in via_neighbour])[:, 0] >= _ENTAILS
        reverse = [place for place in doubtful if not admitted[place]]
        admitted[reverse] = self._judge([pairs[place][::-1] for place in reverse])[:, 0] >= _ENTAILS

        # It can also overlook a "not", so where only one of the two has one, it is asked the other way round.
        suspects = {
            place: (head, index)
            for place, (index, head) in enumerate(pairs)
            if admitted[place] and is_negated(self._wordings[index]) != is_negated(self._wordings[head])
        }
        admitted[list(suspects)] = self._judge(list(suspects.values()))[:, 1] < _CONTRADICTS
        return admitted

    def _merge_twins(self, groups: list[list[int]], weights: Sequence[int]) -> list[list[int]]:
        """One request may gather under two heads that embed far apart. The groups' centres are closer."""
        sizes = {group[0]: sum(weights[member] for member in group) for group in groups}
        large = sorted((group for group in groups if sizes[group[0]] > 1), key=lambda group: -sizes[group[0]])
        if len(large) < 2:
            return groups
        centres = np.array([self._specifics[group].sum(0) for group in large])
        neighbours = Neighbours(centres / np.linalg.norm(centres, axis=1, keepdims=True))
        pairs = []
        for place, head in enumerate(group[0] for group in large):
            for _, twin in neighbours.nearest(place, _MIN_CENTRE_SIMILARITY)[:_HEADS_TRIED]:
                if not plainly_differ(self._wordings[head], self._wordings[large[twin][0]]):
                    pairs.append((head, large[twin][0]))
            if not refers_back(self._wordings[head]):
                neighbours.add(place)
        pairs = pairs[: max(self._checks_left, 0) // _MAX_CHECKS_PER_TRY]
        by_head = {group[0]: group for group in groups}
        for (head, twin), is_admitted in zip(pairs, self._admit(pairs), strict=True):
            if is_admitted and head in by_head and twin in by_head:
                self._head_of.update(dict.fromkeys(by_head[head], twin))
                by_head[twin] += by_head.pop(head)
        return list(by_head.values())

    def _split_off_dissenters(self, groups: list[list[int]]) -> list[list[int]]:
        """Both "longer hours" and "shorter hours" imply "change the hours". Under such a head, a member is
        checked against its witness, the earlier member most like it, and follows a witness who leaves."""
        witnesses: dict[int, int] = {}
        for head, *members in groups:
            if is_open_ended(self._wordings[head]):
                similarities = self._vectors[members] @ self._vectors[members[:_WITNESSES]].T
                for place in range(1, len(members)):
                    witnesses[members[place]] = members[similarities[place, :place].argmax()]
        contradictions = self._judge(list(witnesses.items()))[:, 1]
        for (member, witness), contradiction in zip(witnesses.items(), contradictions, strict=True):
            self._head_of[member] = member if contradiction >= _CONTRADICTS else self._head_of[witness]
        regrouped = defaultdict(list)
        for group in groups:
            for member in group:
                regrouped[self._head_of[member]].append(member)
        return list(regrouped.values())

    def _is_near(self, first: int, second: int, slack: float = 0) -> bool:
        return (
            self._specific_similarity(first, second) >= _MIN_SPECIFIC_SIMILARITY - slack
            or self._vectors[first] @ self._vectors[second] >= _HIGH_SIMILARITY - slack
        )

    def _specific_similarity(self, first: int, second: int) -> float:
        return float(self._specifics[first] @ self._specifics[second])

    def _judge(self, pairs: list[tuple[int, int]]) -> np.ndarray:
        self._checks_left -= len(pairs)
        texts = [(self._wordings[first], self._wordings[second]) for first, second in pairs]
        return self._meaning.judge(texts) if texts else np.empty((0, 2))


def _without_shared_topic(vectors: np.ndarray) -> np.ndarray:
    """Take away what all requests have in common, such as "debt collectors". A few requests show no topic."""
    residues = vectors - vectors.sum(0) / (len(vectors) + 100)
    return residues / np.linalg.norm(residues, axis=1, keepdims=True)


def group_reasons(wordings: Sequence[str], vectors: np.ndarray, weights: Sequence[int]) -> list[list[int]]:
    """Groups of the reasons for one request, each with its head first.

    They are on one side already, so matching their negations stands in for the costly entailment model.
    """
    neighbours = Neighbours(vectors)
    negated = [is_negated(wording) for wording in wordings]
    density = neighbours.density(np.array(weights), _MIN_REASON_SIMILARITY)
    groups = defaultdict(list)
    for index in np.argsort(-density, kind="stable").tolist():
        nearest = neighbours.nearest(index, _MIN_REASON_SIMILARITY)
        head = next((head for _, head in nearest if negated[head] == negated[index]), index)
        if head == index:
            neighbours.add(index)
        groups[head].append(index)
    return list(groups.values())
