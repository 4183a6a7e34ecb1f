# Every point is negative.
_target_: sim.targets.negative.AllNegative
