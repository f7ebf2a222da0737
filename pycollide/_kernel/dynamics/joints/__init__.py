"""Joints in a step: their rows, their direct and iterative solvers, and what keeps them closed."""
