"""Compiles pycollide/_kernel for this machine and for Pyodide. docs/kernel.md describes the steps."""
