"""Independent references. Nothing here imports the engine."""
