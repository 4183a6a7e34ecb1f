# The rows of the file data.train, drawn with replacement.
_target_: sim.distributions.rows.from_files
data: ${data}
