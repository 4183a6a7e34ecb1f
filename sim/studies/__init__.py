"""Studies: each takes checked keys and gives a result. Most experiments are a `Simulation`."""
