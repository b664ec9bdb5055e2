"""The instructor's side of the course: the `mlfin` command. Never reaches a student."""
