# A sigmoid network that also learns to reproduce its inputs from its hidden layer.
_target_: sim.learners.network.Network
hidden: 8
reconstruction: 0.1  # the weight in the loss of reproducing the inputs
steps: 500  # of gradient descent, each on the whole sample
rate: 1.0  # it multiplies the gradient of the mean loss
momentum: 0.9
