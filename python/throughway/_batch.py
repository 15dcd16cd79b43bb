"""The functions that take scenarios of any puzzle.

Those that return an iterator work on all cores, in order and in bounded memory. They
release the GIL, and stop on Ctrl-C. `threads=0` means one for each core.
"""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Literal, Protocol, TextIO, TypeAlias, TypeVar, overload

from . import _native
from ._native import Board, Maze, Queue, Room
from ._records import Score, UndecidedError

_Item = TypeVar("_Item")
_Option = TypeVar("_Option")
Path = str | os.PathLike[str]
Metric = Literal["moves", "steps"]
Size = int | str | tuple[int, int]
Span = int | tuple[int, int] | range
Answer = int | list[str] | bool | None
"""A board's distance, a room's sets, or whether a maze can be travelled. `None` if there is no solution."""
Scenario: TypeAlias = Board | Room | Maze


class Message(Protocol):
    """A chat message that is no mapping."""

    @property
    def role(self) -> Any: ...
    @property
    def content(self) -> Any: ...


Reply = str | Message | Iterable[str | Sequence[int] | Mapping[str, Any] | Message] | None
"""A text, a list of moves, or a list of chat messages."""

_LARGEST_BATCH = 1024


def parse(text: str, *, own: str | None = None, size: Size | None = None) -> Any:
    """The board, room or maze of a text, such as the `text` of a record."""
    return _native.parse_any(text, own, size)


def read(path: Path, *, own: str | None = None, size: Size | None = None) -> Iterator[Any]:
    """Yields the boards, rooms or mazes of a file, in any format that the command reads."""
    return _native.read_file(path, own, size, None)


def solve(
    source: Path | Iterable[Scenario | str],
    *,
    metric: Metric = "moves",
    time_limit: float | None = None,
    keep_going: bool = False,
    own: str | None = None,
    size: Size | None = None,
    threads: int = 0,
) -> Iterator[Any]:
    """Yields the `Answer` of each scenario of a file or an iterable. A text in an iterable is parsed.

    `time_limit` is for each scenario, in seconds. With `keep_going`, an `UndecidedError` is yielded in place
    of its answer, and is not raised.
    """
    if isinstance(source, (str, os.PathLike)):
        solving = {"metric": metric, "time_limit": time_limit, "keep_going": keep_going, "threads": threads}
        return _native.read_file(source, own, size, solving)
    new_queue = partial(Queue, own, size, time_limit, threads)
    return _Results(_in_order(new_queue, Queue.solve, iter(source), metric), keep_going)


@overload
def score(
    boards: Path | Iterable[Scenario | str],
    answers: Path | Iterable[Reply],
    *,
    metric: Metric | Iterable[Metric] = ...,
    reasoning_end: str | None = ...,
    time_limit: float | None = ...,
    keep_going: Literal[False] = ...,
    own: str | None = ...,
    size: Size | None = ...,
    threads: int = ...,
) -> Iterator[Score]: ...
@overload
def score(
    boards: Path | Iterable[Scenario | str],
    answers: Path | Iterable[Reply],
    *,
    metric: Metric | Iterable[Metric] = ...,
    reasoning_end: str | None = ...,
    time_limit: float | None = ...,
    keep_going: bool,
    own: str | None = ...,
    size: Size | None = ...,
    threads: int = ...,
) -> Iterator[Score | UndecidedError]: ...
def score(
    boards: Path | Iterable[Scenario | str],
    answers: Path | Iterable[Reply],
    *,
    metric: Metric | Iterable[Metric] = "moves",
    reasoning_end: str | None = None,
    time_limit: float | None = None,
    keep_going: bool = False,
    own: str | None = None,
    size: Size | None = None,
    threads: int = 0,
) -> Iterator[Score | UndecidedError]:
    """Yields `scenario.score(answer)` for each pair. A file of answers has one on each line.

    `metric` may be a dataset's column. With `reasoning_end`, a reply that lacks that text has no answer.
    The other options are those of `solve`. Raises `ValueError` if one of the columns runs out first.
    """
    scenarios = _scenarios(boards, own, size)
    if isinstance(answers, (str, os.PathLike)):
        answers = _lines(open(answers, encoding="utf-8-sig", errors="replace"))
    cases: Iterator[tuple[Any, Reply, str]]
    if isinstance(metric, str):
        cases = ((*pair, metric) for pair in zip(scenarios, answers, strict=True))
    else:
        cases = zip(scenarios, answers, metric, strict=True)
    new_queue = partial(Queue, own, size, time_limit, threads)
    return _Results(_in_order(new_queue, Queue.score, cases, reasoning_end), keep_going)


def records(
    source: Path | Iterable[Scenario | str],
    *,
    metric: Metric = "moves",
    time_limit: float | None = None,
    own: str | None = None,
    size: Size | None = None,
    threads: int = 0,
) -> Iterator[dict[str, Any]]:
    """Yields the rows of `throughway solve --format dataset`.

    An undecided scenario has `None` for `solvable`.
    The scenarios of a shard keep their numbers if `source` is the iterator that `generate` gave.
    """
    numbered = enumerate(_scenarios(source, own, size), getattr(source, "first_number", 1))
    new_queue = partial(Queue, own, size, time_limit, threads)
    return _Results(_in_order(new_queue, Queue.record, numbered, metric), keep_going=False)


def generate(
    puzzle: Literal["traffic", "mari", "maze"],
    count: int,
    *,
    seed: int,
    profile: Literal["random", "hard", "edge", "adversarial"] = "random",
    solvable: bool | None = None,
    distinct: bool = False,
    one_per_group: bool = False,
    size: Size | None = None,
    metric: Metric = "moves",
    row: int | None = None,
    minimal: bool = False,
    shard: tuple[int, int] | None = None,
    threads: int = 0,
    **measures: Span,
) -> Iterator[Any]:
    """Yields the scenarios that `throughway gen` makes of the same options. Here `row` counts from 0.

    The measures are `vehicles`, `walls`, `moves`, `dimensions`, `paths`, `route`, `instructions` and `sets`.
    Each is a number, a `range`, or a pair with both ends included.
    `shard=(i, n)` gives part `i` of `n`, from 1.
    """
    ranges = [(name, *_ends(span)) for name, span in measures.items()]
    return _native.generate(dict(locals(), ranges=ranges))


def _ends(span: Span) -> tuple[int, int]:
    if isinstance(span, range):
        if span.step != 1 or not span:
            raise ValueError(f"{span} must have a step of 1, and must not be empty")
        return span.start, span.stop - 1
    return (span, span) if isinstance(span, int) else span


def _scenarios(source: Path | Iterable[Any], own: str | None, size: Size | None) -> Iterator[Any]:
    if isinstance(source, (str, os.PathLike)):
        return read(source, own=own, size=size)
    return iter(source)


def _lines(file: TextIO) -> Iterator[str]:
    with file:
        yield from file


def _batches(items: Iterator[_Item]) -> Iterator[list[_Item]]:
    """Lists that start short, so that the first results come soon. An error follows the items before it."""
    length = 64
    while True:
        batch: list[_Item] = []
        try:
            batch.extend(islice(items, length))
        except Exception:
            yield batch
            raise
        if not batch:
            return
        yield batch
        length = min(2 * length, _LARGEST_BATCH)


def _in_order(
    new_queue: Callable[[], Queue],
    push: Callable[[Queue, list[Any], _Option], None],
    items: Iterator[Any],
    option: _Option,
) -> Generator[list[Any], None, None]:
    """Keeps a queue full of batches, and yields their results. An error follows the results before it."""
    queue = new_queue()
    try:
        batches = _batches(items)
        while True:
            try:
                push(queue, next(batches), option)
            except StopIteration:
                break
            except Exception:
                yield from iter(partial(queue.pop, only_if_full=False), None)
                raise
            yield from iter(partial(queue.pop, only_if_full=True), None)
        yield from iter(partial(queue.pop, only_if_full=False), None)
    finally:
        queue.close()


class _Results(Iterator[Any]):
    """The results of batches, one by one. Threads that share it each get their own."""

    def __init__(self, batches: Generator[list[Any], None, None], keep_going: bool) -> None:
        self._batches = batches
        self._results: Iterator[Any] = chain.from_iterable(batches)
        self._keep_going = keep_going
        self._lock = threading.RLock()

    def __next__(self) -> Any:
        with self._lock:
            result = next(self._results)
            if not isinstance(result, BaseException):
                return result
            if self._keep_going and isinstance(result, UndecidedError):
                return result
            self._results = iter(())
            self._batches.close()
            raise result
