"""The reports, each rendered from the record in compat.json alone."""
