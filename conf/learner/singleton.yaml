# The positive point of the sample, if there is one.
_target_: sim.learners.singleton.SingletonLearner
