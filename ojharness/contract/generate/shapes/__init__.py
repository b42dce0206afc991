"""Cases with a structure that random draws never have: sorted lists, paths, stars, queries that hit a hub.

A *subject* (`subjects.py`) is a part of a contract that can take a shape, and a *recipe* (`recipe.py`) gives
some subjects one each. `builder.py` makes the usual drawers with shapers in place of their random choices.
Where a shape cannot keep a rule, shaping is *suspended* and that part is drawn as usual.
"""
