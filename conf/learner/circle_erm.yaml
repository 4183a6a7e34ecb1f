# The concentric circle that errs least on the sample.
_target_: sim.learners.circle_erm.CircleERM
