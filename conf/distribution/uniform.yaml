# Uniform on a cube.
_target_: sim.distributions.uniform.Uniform
d: ${d}
low: 0.0
high: 1.0
