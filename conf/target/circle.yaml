# A circle about the centre of the distribution, given by its mass or by its radius.
_target_: sim.targets.circle.Circle
mass: null  # 0.5, unless a radius is given
radius: null
