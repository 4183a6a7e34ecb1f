# A new halfspace in each trial, through d random points: in the plane, a random line.
_target_: sim.targets.random_halfspace.RandomHalfspace
through_origin: false
