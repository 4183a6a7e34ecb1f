"""Bit-sliced counters: a word holds the same binary digit of 64 counts.

Adding a word of bits to the counts would carry through every digit. So each digit also has room
for one word that waits. When a second arrives, a full adder folds the two into the digit, and
sends one word of carries up to the next. That is one adder for each word added, on average.

Counters are an array of [slot, lane]. Slot 0 holds n, the number of additions so far, and a word
waits at digit k exactly if bit k of n is set. Each row of 64 counts then has two slots a digit.
"""

from sim.arrays import Integers, Words
from sim.kernels.arithmetic import count_ones
from sim.kernels.binding import jit
from sim.kernels.random import Word

_ONES = ~Word(0)


def slots(rows: int, additions: int) -> int:
    """The height of counters for this many rows, with room for this many additions."""
    return 1 + 2 * rows * additions.bit_length()


@jit
def trailing_zeros(word: Word) -> int:
    return count_ones(~word & (word - Word(1)))


@jit
def _slot(rows: int, row: int, digit: int) -> int:
    """Where a digit is kept. The word that waits there is in the next slot."""
    return 1 + 2 * (digit * rows + row)


@jit
def clear(counters: Words) -> None:
    for slot in range(counters.shape[0]):
        for lane in range(counters.shape[1]):
            counters[slot, lane] = 0


@jit
def begin_addition(counters: Words) -> int:
    """Returns the lowest digit at which no word waits, which is where this addition will stop."""
    additions = counters[0, 0] + Word(1)
    for lane in range(counters.shape[1]):
        counters[0, lane] = additions
    return trailing_zeros(additions)


@jit
def inbox(counters: Words, rows: int, row: int, stop: int) -> Words:
    """Where to write a row's new bits, for `add` to take."""
    box: Words = counters[_slot(rows, row, stop) + 1]
    return box


@jit
def add(counters: Words, rows: int, row: int, stop: int) -> None:
    carries = inbox(counters, rows, row, stop)
    for digit in range(stop):
        slot = _slot(rows, row, digit)
        kept, waiting = counters[slot], counters[slot + 1]
        for lane in range(counters.shape[1]):
            kept[lane], carries[lane] = _full_adder(kept[lane], waiting[lane], carries[lane])


@jit
def _full_adder(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


@jit
def read(counters: Words, rows: int, row: int, digits: Words) -> int:
    """Write one row's counts to `digits[k, lane]`, with nothing waiting. Returns how many k.

    `digits` needs one row more than that.
    """
    additions, length, lanes = counters[0, 0], 0, counters.shape[1]
    for lane in range(lanes):
        digits[0, lane] = 0
    while additions:
        slot, waits = _slot(rows, row, length), _ONES if additions & Word(1) else Word(0)
        kept, waiting = counters[slot], counters[slot + 1]
        digit, carries = digits[length], digits[length + 1]
        for lane in range(lanes):
            digit[lane], carries[lane] = _full_adder(kept[lane], waiting[lane] & waits, digit[lane])
        additions, length = additions >> Word(1), length + 1
    return length


@jit
def extreme(
    digits: Words, length: int, among: Word, greatest: bool, count: Integers, tied: Words
) -> None:
    """The least or greatest of the counts whose bits are set in `among`, and which ones have it.

    From the top digit down, those that have the wanted digit stay in the race, if any do.
    """
    flip, lanes = Word(0) if greatest else _ONES, count.shape[0]
    for lane in range(lanes):
        count[lane], tied[lane] = 0, among
    for k in range(length - 1, -1, -1):
        digit = digits[k]
        for lane in range(lanes):
            ahead = tied[lane] & (digit[lane] ^ flip)
            none = -Word(ahead == 0)
            tied[lane] = ahead | (tied[lane] & none)
            count[lane] = 2 * count[lane] + ((none ^ ~flip) & Word(1))
