"""Measure how far the judges of AI agents can be trusted.

The package runs the `overrule` program, which computes every figure.
"""

__all__: list[str] = []
