# A mixture of products of continuous laws from scipy.stats.
_target_: sim.distributions.tabulated.Mixture
d: ${d}
components:
  - weight: 0.6
    marginals: [{name: norm, loc: -1, scale: 0.7}]
  - weight: 0.4
    marginals: [{name: norm, loc: 1.5}, {name: laplace, loc: 1, scale: 0.5}]
