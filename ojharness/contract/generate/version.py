"""The version of the generator.

Within one version, a contract, its pins and a seed give the same bytes on every machine. Raise it with any
change to what is drawn, be that in `generate`, `bounds`, `mend` or `language`. A manifest records it, and
so tells `build` and `verify` which stored tests cannot be drawn again.
"""

GENERATOR_VERSION = 2
