"""How well predicted senses and clusters agree with the labels."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, v_measure_score
from sklearn.metrics.cluster import contingency_matrix


def accuracy(senses: np.ndarray, predicted: np.ndarray) -> float:
    return 100 * float(np.mean(senses == predicted))


def majority(training_senses: np.ndarray, senses: np.ndarray) -> float:
    """The accuracy of always answering with the commonest sense of the training set."""
    names, counts = np.unique(training_senses, return_counts=True)
    return accuracy(senses, names[counts.argmax()])


def mapping(senses: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Each instance's sense under the best one-to-one mapping of clusters to senses (Purandare and Pedersen 2004).

    A cluster that maps to no sense is named "(cluster N)".
    """
    cluster_names, places = np.unique(clusters, return_inverse=True)
    rows, columns = linear_sum_assignment(contingency_matrix(senses, clusters), maximize=True)
    names = np.array([f"(cluster {name})" for name in cluster_names], object)
    names[columns] = np.unique(senses)[rows]
    return names[places]


def agreement(senses: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """A dict of ARI, V-measure, paired F and B-cubed for clusters against gold senses. Each is 1 at best."""
    table, count = contingency_matrix(senses, clusters), len(senses)
    sense_sizes, cluster_sizes = table.sum(axis=1, keepdims=True), table.sum(axis=0)
    both, same_sense, same_cluster = (np.sum(sizes * (sizes - 1)) for sizes in (table, sense_sizes, cluster_sizes))
    precision, recall = (np.sum(table**2 / sizes) / count for sizes in (cluster_sizes, sense_sizes))
    return {
        "ari": adjusted_rand_score(senses, clusters),
        "v_measure": v_measure_score(senses, clusters),
        # F-scores: of the pairs of instances, and of each instance on its own.
        "paired_f": float(2 * both / (same_sense + same_cluster)) if same_sense + same_cluster else 1.0,
        "b_cubed": float(2 * precision * recall / (precision + recall)),
    }
