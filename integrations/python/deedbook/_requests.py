"""Encodes Python arguments as typed requests, and decodes their results."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _bridge
from ._bridge import Response

Json = dict[str, Any]
StrPath = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class Commit:
    """What became of a record. A rejected one is an answer, not an exception."""

    id: str
    result: str
    reason: str | None

    @property
    def accepted(self) -> bool:
        return self.result == "accept"

    def __repr__(self) -> str:
        reason = f'Some("{self.reason}")' if self.reason else None
        return f"Commit(id={self.id[:12]}..., accepted={self.accepted}, reason={reason})"


Reference = str | Commit
"""A record: its commit, its id, a unique prefix, its name, or its entry number as "@12"."""


@dataclass(frozen=True)
class InlineText:
    """Text for a member that also takes a path, so that no secret key is written to disk."""

    text: str = field(repr=False)


# For these members an empty list would mean their default, which the caller cannot have intended.
_NON_EMPTY_MEMBERS = frozenset({"among", "candidate", "consider", "derives_from", "trust"})


def encode_scalar(value: object) -> str:
    match value:
        case Commit():
            return value.id
        case os.PathLike():
            return os.fsdecode(value)
        case str() | int() | float():
            return str(value)
    raise TypeError(f"expected text, a number, a path or a commit, not {type(value).__name__}")


def _encode_member(name: str, value: object) -> object:
    match value:
        case None | bool():
            return value
        case InlineText(text):
            return {"text": text}
        case Iterable() if not isinstance(value, str):
            items = [encode_scalar(item) for item in value]
            if not items and name in _NON_EMPTY_MEMBERS:
                raise ValueError(f"{name} needs at least one item")
            return items
    return encode_scalar(value)


def _encode_members(members: Mapping[str, object]) -> dict[str, object]:
    return {name: _encode_member(name, value) for name, value in members.items()}


def execute_operation(
    operation: str, settings: Mapping[str, object] | None = None, /, **members: object
) -> Response:
    """`settings` has the members of Settings.java, and `members` those of the request."""
    all_settings = {"working_directory": Path.cwd(), **(settings or {})}
    return _bridge.send_request(operation, _encode_members(members), _encode_members(all_settings))


def decode_commit(response: Response) -> Commit:
    result = response.get_result()
    return Commit(result["id"], result["result"], result.get("reason"))


class Queries(ABC):
    """The seven named queries, whose answers are the specification's JSON."""

    @abstractmethod
    def _execute_query(self, name: str, argument: Reference | None) -> Response: ...

    def _query(self, name: str, argument: Reference | None = None) -> Json:
        return self._execute_query(name, argument).get_result()

    def descent(self, id: Reference) -> Json:
        """What a candidate comes from."""
        return self._query("descent", id)

    def descendants(self, id: Reference) -> Json:
        """The candidates that come from a candidate or a selection."""
        return self._query("descendants", id)

    def siblings(self, id: Reference) -> Json:
        """The candidates with the same causes."""
        return self._query("siblings", id)

    def frontier(self) -> Json:
        """The candidates not yet considered, or chosen and not continued."""
        return self._query("frontier")

    def standing(self, id: Reference) -> Json:
        """Whether a record stands, and what restores it."""
        return self._query("standing", id)

    def evidence(self, id: Reference) -> Json:
        """The evaluations that a selection, or a candidate's line, rests on."""
        return self._query("evidence", id)

    def selected(self, objective: str) -> Json:
        """The choices that were made for an objective."""
        return self._query("selected", objective)
