#!/usr/bin/env python3
"""A lab's own model of a person, for the paper's attributes:

    spiderlab simulate session --participant-command "python3 participant.py"

Its people differ from the built-in ones on purpose. Their fear follows the worst feature of the
spider as well as the sum, they start at each change, and their skin answers through two lags.
"""
import json
import random
import sys

TOP = {"locomotion": 2, "movement": 2, "closeness": 2, "largeness": 2, "hairiness": 1, "color": 2}


class Person:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.weights = {name: rng.gammavariate(3, 1) for name in TOP}
        self.baseline_us = rng.uniform(3, 9)
        self.span_us = rng.uniform(0.85, 1.2) * (20 - self.baseline_us)
        self.rise_s, self.recovery_s = rng.uniform(5, 15), rng.uniform(30, 150)
        self.spider = None
        self.start = self.arousal = self.sweat = self.drift_us = 0

    def fear(self, spider):
        parts = [self.weights[name] * spider[name] / TOP[name] for name in TOP]
        weights = self.weights.values()
        return 0.75 * sum(parts) / sum(weights) + 0.25 * max(parts) / max(weights)

    def live_second(self, spider):
        self.start = 0.05 if spider != self.spider else 0.8 * self.start
        self.spider = spider
        fear = self.fear(spider) + self.start if spider else 0
        lag_s = self.rise_s if fear > self.arousal else self.recovery_s
        self.arousal += (fear - self.arousal) / lag_s
        self.sweat += (self.arousal - self.sweat) / 3
        self.drift_us += self.rng.gauss(0, 0.03)
        eda_us = self.baseline_us + self.span_us * self.sweat + self.drift_us
        return {"eda_us": eda_us + self.rng.gauss(0, 0.03), "suds": round(90 * self.arousal)}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "begin":  # a new participant; no answer
        person = Person(message["seed"])
    elif message["type"] == "second":
        print(json.dumps(person.live_second(message.get("spider"))), flush=True)
