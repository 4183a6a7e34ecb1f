# An axis-aligned box, given by its mass or by its corners.
_target_: sim.targets.box.Box
mass: null  # 0.36, unless corners are given
low: null  # one number for all axes, or a list
high: null
