"""What a writer would do without `explain`: score every deck into a data frame, and group it.

It uses deckopt's own listing and exact kernel, so only the way of summing up differs.
"""

import json
import sys

import numpy as np
import pandas

from deckopt.study.load import load_study
from deckopt.study.point import Context
from deckopt.study.prepare import prepare

request = load_study(sys.argv[1]).request()
plan = prepare(request, Context.of(request), 0).plan
decks = np.concatenate(list(plan.space.chunks()))
frame, scores = pandas.DataFrame(decks, columns=plan.space.cards), plan.objective.exact(decks)
near = frame[scores >= 0.99 * scores.max()]
found = {
    "near_best": len(near),
    "ranges": {card: [int(near[card].min()), int(near[card].max())] for card in frame},
    "profiles": {card: pandas.Series(scores).groupby(frame[card]).max().tolist() for card in frame},
}
print(json.dumps(found))
