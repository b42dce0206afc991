"""An online-judge harness."""

__version__ = "1.0.0"
