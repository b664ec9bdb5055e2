"""The student process. It runs submitted code, and never holds a test or a solution."""
