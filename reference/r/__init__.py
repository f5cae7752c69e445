"""R's loo and cmdstanr, called through rpy2."""
