# The decision stump that errs least on the sample.
_target_: sim.learners.stump_erm.StumpERM
