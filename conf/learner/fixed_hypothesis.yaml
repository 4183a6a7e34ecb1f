# The hypothesis that reads the first bit, whatever the sample.
_target_: sim.learners.fixed_hypothesis.FixedHypothesis
