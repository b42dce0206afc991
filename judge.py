#!/usr/bin/env python3
"""The `judge` command, for use straight from a checkout."""

from ojharness.cli import main

if __name__ == "__main__":
    main()
