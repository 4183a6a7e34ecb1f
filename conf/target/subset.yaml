# Any set of positive points in a finite domain.
_target_: sim.targets.subset.Subset
points: []  # their numbers, from 0
