# Equal atoms on a grid in the unit cube.
_target_: sim.distributions.grid.Grid
d: ${d}
points: 20  # along each axis
