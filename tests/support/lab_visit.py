"""A visit to the lab's engine, without a browser."""

import analyzer
from analyzer.laboratory import links, payload
from analyzer.laboratory.session import Session
from analyzer.laboratory.state import State
from support.helpers import DATA

CONFIG = analyzer.load(DATA / "lab.toml")


class Visit:
    """It stops after the odds unless the whole is asked for, as the page does when the next edit comes."""

    def __init__(self, game="duel", a="F6 knife", b="F3 sword", config=CONFIG, **state):
        self.session = Session(payload.packed(config, State(game, a, b, **{"trials": "2000", **state})))
        self.view = {}
        self.go("")

    def go(self, address, *changes, whole=False):
        for part in self.session.parts(address, changes):
            self.view |= part
            if "odds" in part and not whole:
                break
        return self.view

    def change(self, *changes, whole=False):
        return self.go(self.view["address"], *changes, whole=whole)

    @property
    def state(self):
        return links.read(self.view["address"], self.session.library).state

    @property
    def a_victory(self):
        return self.view["odds"]["shares"][0]

    def line(self, name):
        return next(line for line in self.view["odds"]["lines"] if line["name"] == name)
