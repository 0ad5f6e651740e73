"""One walk that answers all three searches. The examples of mistakes are small changes to it."""

_WALK = """
t, held = np.asarray(target, dtype=float), []
def measure(node):
    held.append((minkowski(node.point, t, p), node.index))
    {keep}
def reach():
    return {reach}
def search(node):
    if node is None:
        return
    measure(node)
    gap = t[node.axis] - node.point[node.axis]
    near, far = (node.left, node.right) if gap < 0 else (node.right, node.left)
    search(near)
    if abs(gap) <= reach():
        search(far)
search(root)
return {answer}
"""

NEAREST = _WALK.format(
    keep="held[:] = [min(held)]", reach="held[0][0] if held else np.inf", answer="held[0]"
)
K_NEAREST = _WALK.format(
    keep="held[:] = sorted(held)[:k]",
    reach="held[-1][0] if len(held) == k else np.inf",
    answer="tuple(zip(*held))",
)
WITHIN_RADIUS = _WALK.format(keep="", reach="radius", answer="[i for d, i in held if d <= radius]")

CROSSES = "abs(gap) <= reach()"
