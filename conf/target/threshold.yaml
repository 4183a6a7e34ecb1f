# Positive where the first coordinate is at or above a cut.
_target_: sim.targets.threshold.Threshold
mass: null  # 0.5, unless a cut is given
cut: null
