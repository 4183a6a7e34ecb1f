"""Two-class examples from a user's files."""

import hashlib
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.data.classes import Classes, find_classes, label_texts
from sim.data.files import DataFiles
from sim.data.formats import load
from sim.data.libsvm import widen
from sim.data.selection import Selection, select, select_like
from sim.data.table import Floats, counted, first_cell, listing, shorten
from sim.errors import InputError


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples:
    """Features `x`, labels `y` (True is positive), and each one's line or row, counting from 1."""

    x: Floats
    y: NDArray[np.bool_]
    rows: NDArray[np.int64]


@dataclass(frozen=True, eq=False, kw_only=True)
class Data:
    """The examples, `notes` on how they were read, and a `digest` of the files' bytes."""

    train: Examples
    test: Examples | None
    features: tuple[str, ...]
    positive: str
    negative: str
    notes: tuple[str, ...]
    digest: str


def read(files: DataFiles) -> Data:
    """Read the training file and any test file, with the same features and classes."""
    train, test, digest = _select(files)
    x, kept, dropped = _complete_rows(train, files)
    labels = label_texts(train.label)
    if files.header is None:
        _refuse_header_as_class(train, labels)
    where = f"{train.label_table.path}, {train.label}"
    classes = find_classes([labels[i] for i in kept], files.positive, where)
    notes = [classes.note, f"The labels are in {where}.", *train.notes(), *dropped]
    train_examples, test_examples = _examples(train, x, kept, classes), None
    if test is not None:
        x, kept, dropped = _complete_rows(test, files)
        test_examples = _examples(test, x, kept, classes)
        notes += [*test.notes(), *dropped]
        if train.table.named != test.table.named:
            notes.append("Only one file names its columns, so they were matched by position.")
    return Data(
        train=train_examples,
        test=test_examples,
        features=tuple(column.name or f"column {column.number}" for column in train.features),
        positive=classes.positive,
        negative=classes.negative,
        notes=tuple(notes),
        digest=digest,
    )


def _select(files: DataFiles) -> tuple[Selection, Selection | None, str]:
    if files.train is None:
        raise InputError("there is no training file; give one with data.train=<file>")
    if files.test is None and files.test_labels is not None:
        raise InputError("data.test_labels has no features; give them with data.test=<file>")
    digest = hashlib.sha256()
    tables = []
    for path in (files.train, files.train_labels, files.test, files.test_labels):
        table, checksum = (None, bytes(32)) if path is None else load(path, files)
        tables.append(table)
        digest.update(checksum)
    table, labels, test_table, test_labels = tables
    assert table is not None
    if test_table is not None and table.sparse and test_table.sparse:
        table, test_table = widen(table, test_table), widen(test_table, table)
    train = select(table, labels, files.label_column, files.drop or ())
    test = None if test_table is None else select_like(train, test_table, test_labels, files)
    return train, test, digest.hexdigest()


def _refuse_header_as_class(part: Selection, labels: list[str]) -> None:
    """A header such as `400,410,class` passes for data, except for its label that never recurs."""
    table, counts = part.label_table, Counter(labels)
    if table.named or table.unit != "line" or 0 not in part.label.words or len(counts) < 3:
        return
    if [label for label, count in counts.items() if count == 1] == labels[:1]:
        raise InputError(
            f"{table.where(0, part.label)}: no other row has the label {shorten(labels[0])!r}; "
            "set data.header=true if this line names the columns, or data.header=false"
        )


def _complete_rows(part: Selection, files: DataFiles) -> tuple[Floats, NDArray[np.intp], list[str]]:
    """The features and positions of the rows that lack nothing, and a note on the others."""
    table, x = part.table, part.table.numbers(part.features)
    missing = np.column_stack([np.isnan(x), part.label.missing])
    incomplete = missing.any(axis=1)
    kept = np.flatnonzero(~incomplete)
    if not incomplete.any():
        return x, kept, []
    empty = np.flatnonzero(missing.all(axis=0))
    i, j = (0, int(empty[0])) if len(empty) else first_cell(missing)
    source, column = (table, part.features[j]) if j < x.shape[1] else (part.label_table, part.label)
    if len(empty):
        fix = "pick other labels with data.label" if column is part.label else "add it to data.drop"
        raise InputError(f"{source.path}: {column} has no values; {fix}")
    start, count = f"{source.where(i, column)}: the value is missing", int(incomplete.sum())
    if not len(kept):
        raise InputError(f"{start}, and no row is complete; leave out columns with data.drop")
    if files.missing == "error":
        raise InputError(
            f"{start}; fill it in, or set data.missing=drop to leave out "
            f"{counted(count, 'incomplete row')}"
        )
    note = (
        f"{table.path}: dropped {counted(count, 'row')} of {len(x):,} for missing values "
        f"({table.unit}{'s' * (count > 1)} {listing(table.rows[incomplete])})."
    )
    return x[kept], kept, [note]


def _examples(part: Selection, x: Floats, kept: NDArray[np.intp], classes: Classes) -> Examples:
    labels = label_texts(part.label)
    names = [classes.spellings.get(labels[i].casefold()) for i in kept]
    if None in names:
        i = int(kept[names.index(None)])
        raise InputError(
            f"{part.label_table.where(i, part.label)}: the label {shorten(labels[i])!r} is not in "
            f"the training file; use its labels: {listing(map(repr, classes.spellings.values()))}"
        )
    y = np.array([name == classes.positive for name in names])
    return Examples(x=x, y=y, rows=part.table.rows[kept])
