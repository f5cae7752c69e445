"""Stan, PyMC, NumPyro and callback models behind one protocol."""
