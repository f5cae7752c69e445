"""The compatibility harness."""
