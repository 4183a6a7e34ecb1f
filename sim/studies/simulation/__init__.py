"""The study that runs trials: it measures failure probabilities and sets them against bounds."""

from sim.studies.simulation.study import Simulation

__all__ = ["Simulation"]
