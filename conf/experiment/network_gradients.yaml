# @package _global_
# python -m sim experiment=network_gradients
# python -m sim experiment=network_gradients examples=[[1,0,1],[0,1,0]] weights.W_o=[1,-1] weights.b_o=0
# See: The two methods agree to rounding. The cost of back-propagation grows as the number of
#   weights, and that of forward differentiation as its square.
question: What are a network's gradients, and why are they computed backwards?

defaults:
  - /study: gradients
  - _self_
