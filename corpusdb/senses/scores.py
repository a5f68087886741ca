"""How well predicted senses and clusters agree with the labels."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics.cluster import contingency_matrix


def accuracy(senses: np.ndarray, predicted: np.ndarray) -> float:
    return 100 * float(np.mean(senses == predicted))


def majority(training_senses: np.ndarray, senses: np.ndarray) -> float:
    """The accuracy of always answering with the commonest sense of the training set."""
    names, counts = np.unique(training_senses, return_counts=True)
    return accuracy(senses, names[counts.argmax()])


def mapped_accuracy(senses: np.ndarray, clusters: np.ndarray) -> float:
    """Accuracy under the best one-to-one mapping of clusters to senses (Purandare and Pedersen 2004)."""
    table = contingency_matrix(senses, clusters)
    return 100 * float(table[linear_sum_assignment(table, maximize=True)].sum() / len(senses))
