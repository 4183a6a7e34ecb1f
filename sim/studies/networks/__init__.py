"""Studies of networks that go beyond trials: their gradients, and a fit to a user's series."""
