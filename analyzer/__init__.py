"""Simulated and exact odds, heatmaps and balance answers for tabletop close combat.

Names load on first use, so that a single duel does not wait for pandas or matplotlib. `__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
