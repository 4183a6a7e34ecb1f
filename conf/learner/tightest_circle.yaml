# The smallest concentric circle that holds every positive example.
_target_: sim.learners.tightest_circle.TightestCircle
