# The perceptron without a bias, whose boundary passes through the origin.
_target_: sim.learners.perceptron.Perceptron
epochs: 100  # the most passes through the sample
bias: false
order: cyclic  # or shuffled in each epoch, or random_mistake
pocket: false  # true returns the weights that had the fewest training errors
