"""Exact numbers, and short decimals to write hypotheses with."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction

Point = tuple[Fraction, ...]
Points = Sequence[Point]

_TEN = Fraction(10)
_ROUNDING_DIGITS = (1, 2, 3, 4, 6, 9, 14, 20, 40, 80, 200, 700)


def dot(u: Iterable[Fraction], v: Iterable[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(u, v, strict=True)), Fraction(0))


def squared_distance(u: Point, v: Point) -> Fraction:
    return sum(((a - b) ** 2 for a, b in zip(u, v, strict=True)), Fraction(0))


def whole(vector: Sequence[Fraction]) -> list[int]:
    """The least positive multiple of a vector whose entries are integers."""
    scale = math.lcm(*(value.denominator for value in vector))
    entries = [value.numerator * (scale // value.denominator) for value in vector]
    common = math.gcd(*entries) or 1
    return [entry // common for entry in entries]


def between(low: Fraction | None, high: Fraction | None) -> Fraction:
    """A short decimal well inside an open interval. None is no limit.

    >>> text(between(Fraction("0.1"), Fraction("0.2")))
    '0.15'
    """
    if low is None:
        return Fraction(0) if high is None else -between(-high, None)
    high = low + (abs(low) or 1) if high is None else high
    return _rounded((low + high) / 2, _power_under((high - low) / 2))


def root_between(low: Fraction, high: Fraction | None) -> Fraction:
    """A short decimal whose square is inside an open interval, where low >= 0."""
    high = (2 * low or Fraction(1)) if high is None else high
    # The roots are at least (high - low) / (2 sqrt(high)) apart, and so many steps apart.
    step = _power_under((high - low) / (_root_under(high, _power_under(high, root=2)) * 400))
    return between(_root_under(low, step) + step, _root_under(high, step))


def roundings(vector: Point, scale: Fraction) -> Iterator[Point]:
    """Ever closer decimals, from about a tenth of `scale` down, and then the vector itself."""
    unit = _power_under(scale)
    for digits in _ROUNDING_DIGITS:
        yield tuple(_rounded(value, unit / 10**digits) for value in vector)
    yield vector


def text(value: Fraction) -> str:
    """Every digit of a number: a decimal if it ends, and a ratio if it does not.

    >>> [text(Fraction(number)) for number in ("-2.50", "1200", "3e-200", "1/3")]
    ['-2.5', '1200', '3e-200', '1/3']
    """
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    context = Context(prec=value.numerator.bit_length() + value.denominator.bit_length())
    decimal = context.divide(top, bottom).normalize(context)
    if Fraction(decimal) != value:
        return f"{top}/{bottom}"
    return format(decimal, "f" if -7 < decimal.adjusted() < 21 else "e").replace("+", "")


def point_text(point: Point) -> str:
    return text(point[0]) if len(point) == 1 else f"({', '.join(map(text, point))})"


def _rounded(value: Fraction, step: Fraction) -> Fraction:
    return round(value / step) * step


def _root_under(value: Fraction, step: Fraction) -> Fraction:
    return math.isqrt(math.floor(value / step**2)) * step


def _power_under(value: Fraction, root: int = 1) -> Fraction:
    """The largest power of ten that is at most a positive value, or at most its `root`."""
    exponent = math.ceil(math.log10(value.numerator) - math.log10(value.denominator)) + 1
    while _TEN**exponent > value:
        exponent -= 1
    return _TEN ** (exponent // root)
