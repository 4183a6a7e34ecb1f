"""Which columns are the features and which the labels, alike in the train and test files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.data.files import DataFiles
from sim.data.table import Column, Table, counted, listing
from sim.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The `features` in `table`, and the `label` in `label_table`, which may be the same."""

    table: Table
    features: tuple[Column, ...]
    label_table: Table
    label: Column
    dropped: tuple[Column, ...]

    def notes(self) -> list[str]:
        notes = list(self.table.notes)
        if self.label_table is not self.table:
            notes += self.label_table.notes
        if self.dropped:
            notes.append(f"{self.table.path}: left out {listing(self.dropped)}.")
        return notes


def select(
    table: Table, labels: Table | None, label: int | str, drop: Sequence[int | str]
) -> Selection:
    """Take the labels from their own file if there is one, and the rest as features."""
    if len(table.rows) == 1 and all(column.words for column in table.columns):
        raise InputError(f"{table.path} has no rows of data under its header; add some")
    dropped = dict.fromkeys(table.find(key, "data.drop") for key in drop)
    labels = table if labels is None else _one_label_each(table, labels)
    column = labels.find(label, "data.label")
    if labels is not table and column.name:  # A copy of the labels is no feature.
        dropped |= dict.fromkeys(c for c in table.columns if c.key == column.key)
    if column in dropped:
        raise InputError(
            f"{table.path}: data.drop names the labels, {column}; "
            "drop another column, or pick other labels with data.label"
        )
    if (index := table.index_column()) and index is not column:
        dropped[index] = None
    features = tuple(c for c in table.columns if c is not column and c not in dropped)
    if not features:
        raise InputError(
            f"{table.path} has {counted(len(table.columns), 'column')}, which leaves no features; "
            "check data.separator and data.drop, or give a label file such as data.train_labels"
        )
    return Selection(
        table=table, features=features, label_table=labels, label=column, dropped=tuple(dropped)
    )


def select_like(
    train: Selection, table: Table, labels: Table | None, files: DataFiles
) -> Selection:
    """The test file's columns in the training file's order: by name if both have names."""
    own_labels = train.label_table is train.table
    names, train_names = ([column.key for column in t.columns] for t in (table, train.table))
    label = files.label_column
    if labels is None and not own_labels and len(names) <= len(train_names):
        raise InputError(f"{table.path} has no labels; give them with data.test_labels")
    if labels is not None and len(labels.columns) == 1:
        label = 0

    if table.named and train.table.named and names != train_names:
        if labels is None and own_labels:
            label = train.label.name
            if train.label.key not in names:
                raise InputError(
                    f"{table.path} has no column {label!r}, the labels of {train.table.path}; "
                    "add it, or give a file of labels with data.test_labels"
                )
        unused = {column.key for column in train.dropped}
        drop = [column.number for column in table.columns if column.key in unused]
        return _by_name(train, select(table, labels, label, drop))

    # A label column that only one of the two files has does not count among the positions.
    positions = [column for column in train.table.columns if column is not train.label]
    if len(names) - (labels is None) != len(positions):
        raise InputError(
            f"{table.path} has {counted(len(names), 'column')} and {train.table.path} has "
            f"{len(train_names)}; give both the same features, and labels for each"
        )
    if labels is None and own_labels:
        label = train.label.number
    inside = table.find(label, "data.label") if labels is None else None
    others = (column for column in table.columns if column is not inside)
    drop = [c.number for c, twin in zip(others, positions, strict=True) if twin in train.dropped]
    test = select(table, labels, label, drop)
    if len(test.features) != len(train.features):
        raise InputError(f"{table.path} starts with a column of row names; set data.drop=0")
    return test


def _by_name(train: Selection, test: Selection) -> Selection:
    wanted, found = ({column.key: column for column in s.features} for s in (train, test))
    for one, keys, other, other_keys in (
        (train, wanted, test, found),
        (test, found, train, wanted),
    ):
        if len(keys) < len(one.features):
            raise InputError(
                f"{one.table.path} repeats a column name, and the header of {other.table.path} "
                "differs; give each column a name of its own"
            )
        if extra := [repr(column.name) for key, column in keys.items() if key not in other_keys]:
            raise InputError(
                f"{other.table.path} lacks columns that {one.table.path} has: {listing(extra)}; "
                "give both files the same features under the same names"
            )
    return replace(test, features=tuple(found[key] for key in wanted))


def _one_label_each(table: Table, labels: Table) -> Table:
    """A label file as a column that is as long as `table`."""
    if table.labelled:
        raise InputError(f"{table.path} has its own labels; leave out the file {labels.path}")
    if len(labels.rows) == 1 and len(labels.columns) == len(table.rows):
        column = Column(
            number=0,
            name="",
            values=np.concatenate([column.values for column in labels.columns]),
            words={c.number: c.words[0] for c in labels.columns if c.words},
        )
        return replace(labels, columns=(column,), rows=np.arange(len(table.rows)) + 1, unit="row")
    if len(labels.rows) != len(table.rows):
        raise InputError(
            f"{table.path} has {counted(len(table.rows), 'row')} but {labels.path} has "
            f"{counted(len(labels.rows), 'label')}; give one label for each row"
        )
    # Labels go with rows by position, so identifiers in both files must agree.
    own = {column.key: column for column in table.columns}
    for column in labels.columns if table.named and labels.named else ():
        if (twin := own.get(column.key)) is not None:
            same = np.array_equal(column.values, twin.values, equal_nan=True)
            if not same or column.words != twin.words:
                raise InputError(
                    f"{labels.path}: {column} differs from its namesake in {table.path}; "
                    "put the rows of both files in the same order"
                )
    return labels
