# Independent normal coordinates.
_target_: sim.distributions.gaussian.Gaussian
d: ${d}
mean: 0.0
std: 1.0
