"""The moves of a board, the results and the errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NoReturn

from . import _native


class Move(str):
    """A slide of one vehicle, such as `Move("a-1")`. East and south are positive. It is its own text."""

    # Pickles name the class by this module.
    __module__ = "throughway"
    # A text that names the direction, if the move was given with one.
    _spelled: str | None = None

    def __new__(cls, text: str) -> Move:
        _, _, usual, spelled = _native.read_move(text)
        step = super().__new__(cls, usual)
        vars(step)["_spelled"] = spelled
        return step

    @property
    def name(self) -> str:
        """The vehicle's name, as the board spells it."""
        return _native.read_move(self)[0]

    @property
    def distance(self) -> int:
        """Squares east or south, or if negative west or north."""
        return _native.read_move(self)[1]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Move never changes")

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (self._spelled or str(self),)

    def __repr__(self) -> str:
        return f"Move({self._spelled or str(self)!r})"


class EmptySolution(list[Any]):
    """What `solution` gives when it has no moves. It equals `[]`, but unlike that it is an answer."""


class Score(NamedTuple):
    """How good one answer is.

    `cost` is that of the `legal_moves` before the first illegal one, and `distance_left` is the least cost of
    finishing after them. That and `optimum` are `None` if nothing wins.
    """

    status: Literal["optimal", "longer", "illegal", "unfinished", "unreadable"]
    cost: int
    optimum: int | None
    legal_moves: int
    distance_left: int | None
    message: str

    @property
    def credit(self) -> float:
        """From 0 to 1: 1 if optimal, above a half if longer, up to a half for progress, and else 0."""
        return _native.credit(self.status, self.cost, self.optimum, self.distance_left)


class Vehicle(NamedTuple):
    """A car or a truck. The row and the column of its north-west end count from 0."""

    name: str
    row: int
    column: int
    length: int
    is_horizontal: bool


class Judgement(NamedTuple):
    """Whether an output for a room or a maze is right. It is true if the output is accepted."""

    is_accepted: bool
    message: str

    def __bool__(self) -> bool:
        return self.is_accepted


class InputError(ValueError):
    """A text is no scenario. `line` and `column` count from 1."""

    def __init__(self, message: str, line: int, column: int) -> None:
        super().__init__(message, line, column)
        self.line, self.column = line, column

    def __str__(self) -> str:
        return str(self.args[0])


class UndecidedError(RuntimeError):
    """A solve stopped at a limit.

    No solution of the board costs less than `at_least`. `best` is the cheapest one found, and `at_most` its
    cost; without one the board may be trapped. Rooms and mazes have no bounds.
    """

    def __init__(
        self, message: str, at_least: int, at_most: int | None, best: Sequence[Move | str] | None
    ) -> None:
        super().__init__(message, at_least, at_most, best)
        self.at_least = at_least
        self.at_most = at_most
        self.best = None if best is None else [Move(str(step)) for step in best]

    def __str__(self) -> str:
        return str(self.args[0])
