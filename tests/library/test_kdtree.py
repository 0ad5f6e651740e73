import numpy as np
import pytest

from knnlib.kdtree import build_tree, median_split, node_cells

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]


def shape(node):
    return node and (tuple(node.point), node.axis, shape(node.left), shape(node.right))


def nodes(node):
    return [node, *nodes(node.left), *nodes(node.right)] if node else []


def levels(node):
    return 1 + max(levels(node.left), levels(node.right)) if node else 0


def test_book_example_3_2():
    assert shape(build_tree(BOOK)) == (
        (7, 2),
        0,
        ((5, 4), 1, ((2, 3), 0, None, None), ((4, 7), 0, None, None)),
        ((9, 6), 1, ((8, 1), 0, None, None), None),
    )


def test_cells_of_the_book_tree():
    cells = node_cells(build_tree(BOOK), [0, 0], [10, 10])
    assert {row: np.concatenate(box).tolist() for row, box in cells.items()} == {
        5: [0, 0, 10, 10],
        1: [0, 0, 7, 10],
        2: [7, 0, 10, 10],
        0: [0, 0, 7, 4],
        3: [0, 4, 7, 10],
        4: [7, 0, 10, 6],
    }


def test_equal_coordinates_fall_on_both_sides():
    left, median, right = median_split(np.zeros((5, 1), dtype=np.uint8), range(5), axis=0)
    assert (left.tolist(), median, right.tolist()) == ([0, 1], 2, [3, 4])


@pytest.mark.parametrize("seed", range(20))
def test_tree_is_balanced_and_each_branch_lies_in_its_cell(seed):
    rng = np.random.default_rng(seed)
    n, d = int(rng.integers(1, 80)), int(rng.integers(1, 5))
    points = rng.integers(rng.choice([2, 5, 1000]), size=(n, d))
    root = build_tree(points)
    cells = node_cells(root, np.full(d, -np.inf), np.full(d, np.inf))

    assert sorted(node.index for node in nodes(root)) == list(range(n))
    assert levels(root) == n.bit_length()
    for node in nodes(root):
        low, high = cells[node.index]
        branch = points[[member.index for member in nodes(node)]]
        assert np.array_equal(node.point, points[node.index])
        assert np.all((low <= branch) & (branch <= high))
        assert abs(len(nodes(node.left)) - len(nodes(node.right))) <= 1


def test_no_points_make_no_tree():
    assert build_tree([]) is None
    assert node_cells(None, [0], [1]) == {}
