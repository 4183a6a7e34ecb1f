# The threshold on the first coordinate that errs least on the sample.
_target_: sim.learners.threshold_erm.ThresholdERM
cuts: null  # allow only this many, at evenly spaced quantiles, which makes the class finite
