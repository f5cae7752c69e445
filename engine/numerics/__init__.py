"""Formulas on plain NumPy arrays: the draw kernels, effective sample size and PSIS."""
