"""Importance weighted moment matching (Paananen, Piironen, Bürkner and Vehtari, 2021)."""
