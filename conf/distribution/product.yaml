# Independent coordinates, each with a continuous law from scipy.stats.
_target_: sim.distributions.tabulated.Product
d: ${d}
marginals:  # one for each axis; a shorter list is repeated
  - {name: beta, a: 2, b: 5}
  - expon
