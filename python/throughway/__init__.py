"""Solves, scores and generates Traffic Jam (Rush Hour) boards, M.A.R.I. rooms and N-Credible Mazes.

>>> board = Board.parse("...a...\\nxx.a...\\n.......\\n.......")
>>> board.distance(), board.score("a+2 x+7").status
(2, 'optimal')
"""

from ._batch import Answer, generate, parse, read, records, score, solve
from ._native import VERSION as _VERSION
from ._native import Board, Maze, Room
from ._records import InputError, Judgement, Move, Score, UndecidedError, Vehicle

__version__ = _VERSION
__all__ = [
    "Answer",
    "Board",
    "InputError",
    "Judgement",
    "Maze",
    "Move",
    "Room",
    "Score",
    "UndecidedError",
    "Vehicle",
    "generate",
    "parse",
    "read",
    "records",
    "score",
    "solve",
]
