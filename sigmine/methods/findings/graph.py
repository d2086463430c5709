"""The links that the findings so far have made."""

from collections import defaultdict
from collections.abc import Iterator

from sigmine.methods.findings.choice import Fold

Link = frozenset[int]  # two variables


class Graph:
    def __init__(self) -> None:
        self.owners: dict[Link, Fold] = {}
        self._neighbours: dict[int, list[int]] = defaultdict(list)

    def connect(self, link: Link, owner: Fold) -> None:
        if link not in self.owners:
            self.owners[link] = owner
            one, other = link
            self._neighbours[one].append(other)
            self._neighbours[other].append(one)

    def disconnect(self, link: Link) -> None:
        del self.owners[link]
        one, other = link
        self._neighbours[one].remove(other)
        self._neighbours[other].remove(one)

    def leading(self, start: int, goal: int) -> Iterator[int]:
        """The neighbours of `start` from which links lead to `goal`, oldest first. Holding any
        others fixed would let two strong links explain away the only one between them."""
        reached, frontier = {start, goal}, [goal]
        while frontier:
            fresh = [each for each in self._neighbours[frontier.pop()] if each not in reached]
            reached.update(fresh)
            frontier += fresh
        return (each for each in self._neighbours[start] if each in reached and each != goal)
