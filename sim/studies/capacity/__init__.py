"""Studies of what a hypothesis class can express. They run no trials."""

from sim.studies.capacity.dimension import VCDimension
from sim.studies.capacity.growth import GrowthFunction

__all__ = ["GrowthFunction", "VCDimension"]
