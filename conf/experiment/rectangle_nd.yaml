# @package _global_
# python -m sim experiment=rectangle_nd d=5
# python -m sim -m experiment=rectangle_nd
# See: The examples needed grow about linearly with d, and the textbook's bound falls further
#   behind: at d = 10 the failure probability at its sample size is near 1e-33.
question: How does the tightest box fare as the dimension grows?

defaults:
  - rectangle_2d
  - _self_

d: 5
epsilon: 0.1

hydra:
  sweeper:
    params:
      d: 1,2,5,10
