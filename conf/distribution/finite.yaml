# The points 0, 1, 2, ... of a finite domain.
_target_: sim.distributions.finite.Finite
weights: uniform  # or zipf, or a list with a number for each point
size: null  # 9 points, unless their weights are listed
exponent: 1.0  # of Zipf's law
first_mass: ${oc.select:target.mass,null}  # of point 0, unless the weights are listed
