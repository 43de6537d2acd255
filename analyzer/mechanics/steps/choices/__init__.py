"""Best play in a game whose steps hold a `choose`.

A *point of decision* is a place in the program at which somebody chooses, with all the values that still matter there.
`explore` finds the points of a fight and how each leads to the next, and `markov.best_play` solves that game. `policy`
keeps the result, and the three readers look each choice up in it as if it were one more roll of the dice.

| Module | Job |
| --- | --- |
| `checks` | Refuses choices that a player could not make as they are written |
| `sites` | Finds the places at which somebody chooses, and the rest of the exchange from each |
| `plans` | Lists what a player can choose at a point |
| `points` | Numbers the points |
| `explore` | Builds the game's graph |
| `policy` | Solves it as far as fights come to need it, and answers the readers |
| `whole_fight` | Solves one duel again with A held to some of his options |
| `situations` | Names the points of one choice as the designer's steps would |
"""
