"""A graph as SVG. LangGraph's own picture comes from a web service, which a notebook may not reach."""

from html import escape
from typing import Any

from langchain_core.runnables.graph import Graph

STEP, WIDTH, MIDDLE = 112, 84, 80


def svg_of(graph: Graph) -> str:
    """The nodes stand in a row, and an edge that skips any arches over it or under it. A conditional one is dashed."""
    centres = {name: STEP * n + STEP // 2 for n, name in enumerate(graph.nodes)}
    shapes = [_edge(centres[edge.source], centres[edge.target], dashed=edge.conditional) for edge in graph.edges]
    for name, x in centres.items():
        shapes.append(
            f'<rect x="{x - WIDTH // 2}" y="{MIDDLE - 16}" width="{WIDTH}" height="32" rx="8" fill="#e7f0ee"/>'
        )
        shapes.append(f'<text x="{x}" y="{MIDDLE + 5}" fill="#123" stroke="none">{escape(name.strip("_"))}</text>')
    arrow = '<marker id="arrow" refX="6" refY="3" orient="auto" overflow="visible"><path d="M0 0 6 3 0 6"/></marker>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{STEP * len(centres)}" height="{2 * MIDDLE}" fill="none"'
        f' stroke="#688" font-family="sans-serif" font-size="14" text-anchor="middle">{arrow}{"".join(shapes)}</svg>'
    )


def _edge(start: int, end: int, *, dashed: bool) -> str:
    side = 1 if end < start else -1
    level, bend = MIDDLE + 16 * side, MIDDLE + 90 * side
    is_next = end - start == STEP
    path = (
        f"M{start + WIDTH // 2} {MIDDLE}H{end - WIDTH // 2}"
        if is_next
        else f"M{start} {level}Q{(start + end) // 2} {bend} {end} {level}"
    )
    return f'<path d="{path}" marker-end="url(#arrow)" stroke-dasharray="{4 if dashed else 0}"/>'


def bundle_of(graph: Any, **_: object) -> dict[str, str]:
    return {"image/svg+xml": svg_of(graph.get_graph()), "text/plain": f"<the {graph.name} graph>"}
