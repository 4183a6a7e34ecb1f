# Your own: give learner._target_=module.Name, and its arguments with a leading +.
_target_: ???
