# A fixed halfspace, through the centre of the distribution unless its bias or mass is given.
_target_: sim.targets.halfspace.Halfspace
weights: 1.0  # one number for all axes, or a list
bias: null
mass: null
