# The conjunction of all the literals that no positive example falsifies.
_target_: sim.learners.literal_elimination.LiteralElimination
