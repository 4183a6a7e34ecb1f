# The perceptron that returns the weights that had the fewest training errors.
_target_: sim.learners.perceptron.Perceptron
epochs: 100  # the most passes through the sample
bias: true  # false keeps the boundary through the origin
order: cyclic  # or shuffled in each epoch, or random_mistake
pocket: true
