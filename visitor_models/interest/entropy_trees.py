"""Growing the high-interest paper's trees: by entropy, and pruned as in C4.5. A leaf holds the chance of yes."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np

from visitor_models.interest.weighting import Values
from visitor_models.trees import Tree, from_nodes

_SMALLEST_LEAF = 2
_DEEPEST = 20
# The normal deviate of C4.5's confidence factor, 25%.
_PESSIMISM = 0.674


def grow(rows: Sequence[Values], labels: Sequence[bool], names: Sequence[str]) -> Tree:
    if len(set(labels)) < 2 or not names:
        return _leaf(sum(labels), len(labels))
    grown = _grown(rows, labels, names, _DEEPEST)
    left, right, sizes = grown.children_left.tolist(), grown.children_right.tolist(), grown.n_node_samples.tolist()
    yeses = [round(size * share) for size, share in zip(sizes, grown.value[:, 0, 1], strict=True)]
    errors = [_feared_errors(min(yes, size - yes), size) for yes, size in zip(yeses, sizes, strict=True)]
    # Children come after their parent. A branch becomes a leaf unless it promises fewer errors than the leaf would.
    for node in reversed(range(len(left))):
        if left[node] >= 0 and (in_branch := errors[left[node]] + errors[right[node]]) < errors[node]:
            errors[node] = in_branch
        else:
            left[node] = -1
    features = [names[max(feature, 0)] for feature in grown.feature]
    return from_nodes(left, right, features, grown.threshold, [*map(_leaf, yeses, sizes, strict=True)])


def information_gains(rows: Sequence[Values], labels: Sequence[bool], names: Sequence[str]) -> dict[str, float]:
    """The bits gained by the best single split on each indicator, most first."""
    gains = dict.fromkeys(names, 0.0)
    for name in names if len(set(labels)) == 2 else ():
        stump = _grown(rows, labels, [name], 1)
        bits = stump.impurity * stump.n_node_samples / len(rows)
        gains[name] = float(bits[0] - bits[1:].sum()) if len(bits) > 1 else 0.0
    return dict(sorted(gains.items(), key=lambda gain: -gain[1]))


def _grown(rows: Sequence[Values], labels: Sequence[bool], names: Sequence[str], depth: int) -> Any:
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    values = np.array([[row.get(name, 0.0) for name in names] for row in rows], np.float32)
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=depth, min_samples_leaf=_SMALLEST_LEAF, random_state=0)
    # An evaluation grows thousands of small trees, and checking their input would take longer than growing them.
    with config_context(skip_parameter_validation=True):
        return tree.fit(values, np.array(labels), check_input=False).tree_


def _leaf(yes: int, size: int) -> float:
    """Laplace's rule, so that a small pure leaf ranks below a large one."""
    return (yes + 1) / (size + 2)


def _feared_errors(errors: int, size: int) -> float:
    """The upper end of Wilson's interval, with the correction for continuity that small leaves need."""
    rate, z2 = (errors + 0.5) / size, _PESSIMISM**2
    spread = sqrt(z2 * (rate * (1 - rate) / size + z2 / (4 * size**2)))
    return size * (rate + z2 / (2 * size) + spread) / (1 + z2 / size)
