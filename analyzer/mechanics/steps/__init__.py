"""A designer's own mechanic, written as steps. The text of the steps goes through these modules in turn.

| Stage | Modules | It gives |
| --- | --- | --- |
| Parse | `source`, `syntax`, `pool_syntax` | A `tree` of statements, or a mistake with its line and column |
| Check | `uses`, `checks`, `against` | Steps whose names are all known, and read only after they are set |
| Lower | `turn`, `lowering`, `liveness` | A `program`: one whole exchange, as a list of simple operations |
| Run | `reader`, with `values` and `draws` | Exact chances (`solve`), many fights (`simulate`) or a story (`narrate`) |

`model` and `own_dice` have what a config declares. `exchange` and `mechanic` put it all behind the protocol of
mechanics. `one_roll` takes a lone expression through the same stages.
"""
