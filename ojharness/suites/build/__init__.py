"""Building a problem's stored tests from its plan or from a package's script."""
