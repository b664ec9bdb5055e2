"""Timings, each as a ratio to nbgrader in the same run where nbgrader has the feature."""
