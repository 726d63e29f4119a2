"""An evaluation as one page, with no script and nothing to fetch."""

from html import escape

from shelftalk.evals.conversations import Report
from shelftalk.evals.scoring import Line, Scores, Share

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem } h2 { margin-top: 2.5rem }
table { border-collapse: collapse; margin: 1rem 0 } caption { text-align: left; font-weight: 600 }
th { width: 13rem; font-weight: 400; text-align: left } td { padding: 2px .8rem 2px 0; white-space: nowrap }
svg { display: block } details { padding: .4rem 0; border-top: 1px solid #8885 } summary { cursor: pointer }
pre { margin: .3rem 0 .3rem 1rem; font: inherit; white-space: pre-wrap; opacity: .8 }
li { color: light-dark(#b3261e, #ffb4ab) }
"""
WIDTH = 300


def sections(scores: Scores) -> dict[str, dict[str, Share]]:
    named = {
        "Scenarios passed": scores.passed | scores.tries,
        "By kind": scores.kinds,
        "By shopper": scores.shoppers,
        "Scenarios that each grader passes": scores.graders,
    }
    return {title: shares for title, shares in named.items() if shares}


def html_report(report: Report) -> str:
    parts = ["<h1>Evaluation</h1><p>A bar is the share that passed, and its line the 95% interval.</p>"]
    if len(report) > 1:
        for length in next(iter(report.values())).passed:
            shares = {name: own.passed[length] for name, own in report.items() if length in own.passed}
            parts.append(_chart(length.capitalize(), shares))
    for name, scores in report.items():
        writing = f" A model scored the writing {scores.writing:.2f} of 5." if scores.writing else ""
        parts.append(f"<h2>{escape(name)}</h2><p>Turns that broke a promise: {scores.broken_promises}.{writing}</p>")
        parts += [_chart(title, shares) for title, shares in sections(scores).items()]
        parts += [f"<h3>Failures ({len(scores.failures)})</h3>", *map(_transcript, scores.failures)]
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Evaluation</title>'
    return f'<!doctype html><html lang="en">{head}<style>{_STYLE}</style>{"".join(parts)}</html>'


def _chart(title: str, shares: dict[str, Share]) -> str:
    rows = (
        f'<tr><th scope="row">{escape(name)}<td><svg width="{WIDTH}" height="16" aria-hidden="true">'
        f'<rect width="{WIDTH}" height="16" fill="#8883"/>'
        f'<rect width="{own.rate * WIDTH:.0f}" height="16" fill="#3a9d8b"/>'
        f'<path d="M{own.low * WIDTH:.0f} 4v8m0-4H{own.high * WIDTH:.0f}m0-4v8" stroke="currentColor"/></svg>'
        f"<td>{own.rate:.1%}<td>{own.passed} of {own.of}<td>{own.low:.0%} to {own.high:.0%}"
        for name, own in shares.items()
    )
    return f"<table><caption>{escape(title)}</caption>{''.join(rows)}</table>"


def _transcript(lines: list[Line]) -> str:
    first = next(line for line in lines if line.faults)
    turns = (
        f"<p><b>{escape(line.message)}</b></p><pre>{escape(line.reply)}</pre>"
        f"<pre>In force: {escape('; '.join(line.preferences) or 'nothing')}</pre>"
        f"<ul>{''.join(f'<li>{escape(fault)}</li>' for fault in line.faults)}</ul>"
        for line in lines
    )
    return f"<details><summary>{escape(f'{first.where}: {first.message[:120]}')}</summary>{''.join(turns)}</details>"
