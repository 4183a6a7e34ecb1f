# Equal atoms at the unit vectors along the axes, in both directions.
_target_: sim.distributions.axes.Axes
d: ${d}
