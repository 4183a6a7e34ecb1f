# The labels that a file gives its rows.
_target_: sim.targets.row_labels.RowLabels
