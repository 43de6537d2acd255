"""A visit to the lab's engine, without a browser."""

import json

import analyzer
from analyzer.laboratory import links, payload
from analyzer.laboratory.session import Question, Session
from analyzer.laboratory.state import State
from support.helpers import DATA

CONFIG = analyzer.load(DATA / "lab.toml")


def cell(**settings):
    """Return the change that a cell of the heatmap makes."""
    return "cell", json.dumps(settings)


class Visit:
    """It stops after the odds unless the whole is asked for, as the page does when the next edit comes."""

    def __init__(self, game="duel", a="F6 knife", b="F3 sword", config=CONFIG, settings=None, **state):
        opening = State(game, a, b, **{"trials": "2000", **state})
        self.session = Session(payload.packed(config, opening, settings or {}))
        self.view = {}
        self.go("")

    def go(self, address, *changes, whole=False, **question):
        for part in self.session.parts(Question(address, changes, **question)):
            self.view |= part
            if "odds" in part and not whole:
                break
        return self.view

    def change(self, *changes, whole=False, **question):
        return self.go(self.view["address"], *changes, whole=whole, **question)

    @property
    def state(self):
        return links.read(self.view["address"], self.session.library).setup.state

    @property
    def text(self):
        return self.view["source"]["text"]

    @property
    def edits(self):
        return [edit["key"] for edit in self.view["forms"]["edits"]]

    @property
    def a_victory(self):
        return self.view["odds"]["shares"][0]

    def line(self, name):
        return next(line for line in self.view["odds"]["lines"] if line["name"] == name)

    def said(self, key):
        """Return the messages at a control, a line for each."""
        messages = self.view["refused"].get(key) or self.view["problems"].get(key, [])
        return "\n".join(message["text"] for message in messages)
