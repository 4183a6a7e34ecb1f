# The interval that errs least on the sample. Needs d=1.
_target_: sim.learners.interval_erm.IntervalERM
