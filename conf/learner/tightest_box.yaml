# The smallest box that holds every positive example.
_target_: sim.learners.tightest_box.TightestBox
