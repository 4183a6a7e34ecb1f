# The conjunction of the first few variables.
_target_: sim.targets.conjunction.Conjunction
literals: null  # 2, unless a mass is given
mass: null  # 0 makes every point negative
