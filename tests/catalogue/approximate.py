from tests.catalogue import right, wrong

SCAN = "nearly every point is measured"
FIRST_K = "return [seen[i] for i in best[:k]], best[:k]"


def beam(next_points, links="graph[here]", first="seen = {start: distance_to(start)}"):
    return f"""
{first}
done, best = set(), [start]
while todo := [i for i in best if i not in done]:
    for here in {next_points}:
        done.add(here)
        seen.update({{i: distance_to(i) for i in {links} if i not in seen}})
    best = sorted(seen, key=seen.get)[:width]
{FIRST_K}"""


def two_heaps(stop):
    return f"""
import heapq
d = distance_to(start)
seen, frontier, best = {{start}}, [(d, start)], [(-d, start)]
while frontier:
    d, here = heapq.heappop(frontier)
    if {stop}:
        break
    for i in set(graph[here]) - seen:
        seen.add(i)
        d = distance_to(i)
        heapq.heappush(frontier, (d, i))
        heapq.heappush(best, (-d, i))
        if len(best) > width:
            heapq.heappop(best)
best = sorted((-d, i) for d, i in best)[:k]
return [d for d, _ in best], [i for _, i in best]"""


SOUND_BEAMS = [
    right("beam_search", "two heaps, as in HNSW", two_heaps("d > -best[0][0]")),
    right("beam_search", "going on a little further", two_heaps("d > -1.1 * best[0][0]")),
    right("beam_search", "the whole beam in each round", beam("todo")),
    right("beam_search", "two points in each round", beam("todo[:2]")),
    right("beam_search", "any point of the beam", beam("[todo[np.random.randint(len(todo))]]")),
    right("beam_search", "links in reverse", beam("todo[:1]", links="graph[here][::-1]")),
    right(
        "beam_search",
        "measuring again what has dropped out",
        """
        beam, done = {start: distance_to(start)}, set()
        while todo := beam.keys() - done:
            done.add(here := min(todo, key=beam.get))
            beam.update({i: distance_to(i) for i in graph[here] if i not in beam})
            beam = dict(sorted(beam.items(), key=lambda item: item[1])[:width])
        return list(beam.values())[:k], list(beam)[:k]
        """,
    ),
]

SCANS = [
    wrong(
        "beam_search",
        SCAN,
        f"seen = [distance_to(i) for i in range(len(graph))]\nbest = np.argsort(seen)\n{FIRST_K}",
    ),
    wrong("beam_search", SCAN, two_heaps("False")),
    wrong("beam_search", SCAN, beam("todo", links="range(len(graph))")),
]

ANSWERS = [
    right(
        "recall_at_k",
        "loops",
        """
        hits = [d <= best[-1] * 1.000001 for row, best in zip(found, exact) for d in row]
        return sum(hits) / len(hits)
        """,
    ),
    right(
        "inverted_lists",
        "arrays",
        "return [np.flatnonzero(np.asarray(cells) == cell)[::-1] for cell in range(count)]",
    ),
    right(
        "search_lists",
        "sorted pairs",
        """
        cells = sorted(range(len(lists)), key=lambda cell: to_centres[cell])
        while sum(len(lists[cell]) for cell in cells[:probes]) < k:
            probes += 1
        best = sorted((distance_to(i), i) for cell in cells[:probes] for i in lists[cell])
        return tuple(zip(*best[:k]))
        """,
    ),
    right(
        "search_lists",
        "measuring the winners again",
        """
        found = []
        for number, cell in enumerate(np.argsort(to_centres)):
            if number < probes or len(found) < k:
                found = found + lists[cell]
        best = sorted(found, key=distance_to)[:k]
        return [distance_to(i) for i in best], best
        """,
    ),
    right(
        "greedy_walk",
        "recursion, measuring at every comparison",
        """
        best = start
        for link in reversed(graph[start]):
            if distance_to(link) < distance_to(best):
                best = link
        return [start] if best == start else [start, *greedy_walk(graph, distance_to, best)]
        """,
    ),
    wrong(
        "beam_search",
        "a point enters the beam twice",
        two_heaps("d > -best[0][0]").replace("= {start},", "= set(),"),
    ),
    wrong(
        "greedy_walk",
        "a nearer link is taken, but not the nearest",
        """
        best = start
        for link in graph[start]:
            if distance_to(link) < distance_to(start):
                best = link
        return [start] if best == start else [start, *greedy_walk(graph, distance_to, best)]
        """,
    ),
    *SOUND_BEAMS,
    *SCANS,
    wrong(
        "beam_search",
        SCAN,
        beam(
            "todo[:1]",
            first="[*map(distance_to, range(len(graph)))]\nseen = {start: distance_to(start)}",
        ),
    ),
]
