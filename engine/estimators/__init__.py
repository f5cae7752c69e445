"""Ways to estimate the predictive density of each observation, and to compare models by it."""
