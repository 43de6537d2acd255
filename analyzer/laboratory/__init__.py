"""The lab: one web page in which this package runs.

`page` builds it. The other modules run inside it, with numpy alone, and work out all that the scripts in `web/` show.

The game is one text, that of a balance.toml. The forms are drawn from it, and write into it. The page sends an address
and some changes to the `session`, which answers with the new address, the forms, and then each result:

- `links` reads the address into a `state`, whose text `source` reads into a config. Together they are a `setup`.
- `changes` makes each change: to the text through `edits`, and to a side through `sides`.
- `forms` gives the controls, and `results` the odds and the rest. The longer answers are `requests`.
"""
