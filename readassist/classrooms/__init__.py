"""Classes, assignments, reports and tests."""
