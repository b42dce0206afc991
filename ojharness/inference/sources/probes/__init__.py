"""A validator's answers as a source of facts.

A probe loosens one guess and shows the validator a witness: an input that only that guess forbids. If the
witness is accepted, the guess is withdrawn, or replaced by a fact from PROBES. Stated facts are never probed.

`loosening` tries every guess with small witnesses. `ceilings` looks for the real upper bounds with large
ones, and runs only when a search needs large inputs. Both work through a `Prober`.
"""
