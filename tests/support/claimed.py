"""Claims for the tests of check, tune and diff."""

from analyzer import Claim

# A sword of Reach 1, 2, 3 or 4 beats a knife 50%, 81.6%, 95.0% or 98.7% of the time.
LONG = Claim("long", "sword", "knife", (0.999, 1))
FAIR = Claim("fair", "sword", "knife", (0.5, 0.98))

# The first fails, and the second holds.
CLAIMS = """
[[claims]]
name = "Skill tells"
a = "F6 knife"
b = "F3 sword"
between = [0.4, 0.75]
for_all = { "b.body" = "2..5" }

[[claims]]
name = "Reach tells"
a = "sword"
b = "knife"
between = [0.7, 1]
"""
