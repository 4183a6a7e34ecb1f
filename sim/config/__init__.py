"""From a command line or `sim.run` to checked, frozen objects. Hydra goes no further than this."""
