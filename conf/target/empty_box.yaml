# No point of real space is positive.
_target_: sim.targets.box.Box
mass: 0.0
