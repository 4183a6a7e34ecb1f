# Uniform on the unit cube, with a hidden coin for target=chances to toss.
_target_: sim.distributions.with_coin.WithCoin
d: ${d}
