#!/usr/bin/env python3
"""scikit-learn's forest on one split: [rows, labels, test rows] in, verdicts out, as JSON."""

import json
import sys

from sklearn.ensemble import RandomForestClassifier  # type: ignore[import-not-found]

rows, labels, test = json.load(sys.stdin)
forest = RandomForestClassifier(n_estimators=100, max_depth=32, random_state=1, n_jobs=-1)
json.dump([bool(label) for label in forest.fit(rows, labels).predict(test)], sys.stdout)
