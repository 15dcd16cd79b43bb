"""Traffic Jam, by breadth-first search over pictures of the board."""

import sys
from collections.abc import Iterator


def neighbours(board: str, vehicles: list[tuple[str, int, int]]) -> Iterator[str]:
    for letter, length, stride in vehicles:
        first = board.index(letter)
        last = first + (length - 1) * stride
        for back, front, step in ((first, last, stride), (last, first, -stride)):
            squares = list(board)
            while 0 <= front + step < 36 and (stride == 6 or (front + step) // 6 == front // 6):
                if squares[front + step] != ".":
                    break
                squares[back], squares[front + step] = ".", letter
                back, front = back + step, front + step
                yield "".join(squares)


def fewest_moves(start: str) -> int:
    """Returns 0 if the own car is trapped."""
    vehicles = [(it, start.count(it), 1 if it * 2 in start else 6) for it in set(start) - {"."}]
    level, seen, moves = {start}, {start}, 1
    while level:
        for board in level:
            nose = board.rindex("x")
            if not board[nose + 1 : nose // 6 * 6 + 6].strip("."):
                return moves
        level = {after for board in level for after in neighbours(board, vehicles)} - seen
        seen |= level
        moves += 1
    return 0


words = sys.stdin.read().split()
for number, at in enumerate(range(0, len(words) - 1, 7), 1):
    moves = fewest_moves("".join(words[at + 1 : at + 7]))
    print(
        f"Scenario #{number} requires {moves} moves." if moves else f"You are trapped in scenario #{number}."
    )
