# @package _global_
# python -m sim experiment=vc_dimension
# python -m sim experiment=vc_dimension class=discs points=[[0,0],[1,1],[2,2]] labels=[1,0,1]
# See: Discs give three points every labeling and fail on a fourth, while sine waves, with fewer parameters, never fail.
question: How many points can each class label in every way?

defaults:
  - /study: vc_dimension
  - _self_
