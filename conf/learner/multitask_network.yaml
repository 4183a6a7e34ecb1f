# A sigmoid network that also learns to reproduce its inputs from its hidden layer.
defaults: [network, _self_]
hidden: 8
reconstruction: 0.1
