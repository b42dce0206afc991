"""The little of DMOJ's Python interface that its checkers and interactors use.

These files are copied into a confined program as the package `dmoj`. So they import only the standard library
and each other, by relative names.
"""
