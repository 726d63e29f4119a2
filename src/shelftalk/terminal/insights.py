"""What shoppers asked for and did not get, for a person."""

from rich import box
from rich.table import Table

from shelftalk.merchant.insights import Insights
from shelftalk.replies.phrases import counted
from shelftalk.terminal.reports import print_figures
from shelftalk.terminal.screen import console, text

MOST_GROUPS = 10
_HEADINGS = {
    "not_sold": "Wanted, and not sold",
    "sold_out": "Wanted, and sold out",
    "over_budget": "Wanted, and over budget",
    "listing_silent": "Not answered by a listing",
    "policy_silent": "Not answered by the policies",
    "not_understood": "Not understood",
}


def print_insights(insights: Insights) -> None:
    if not insights.turns:
        console().print(text("No conversation has been recorded in that time."))
        return
    model, turns = insights.model, counted(insights.turns, "turn")
    tokens = model.input_tokens + model.output_tokens
    use = f"{counted(model.calls, 'call')}, {tokens:,} tokens, {counted(model.fallbacks, 'fallback')}"
    print_figures(
        {
            "Conversations": f"{insights.conversations:,}, of {turns}; {insights.turns_with_a_problem:,} had a problem",
            "Funnel": " → ".join(f"{count:,} {stage.replace('_', ' ')}" for stage, count in insights.funnel.items()),
            "Thumbs": f"{insights.liked:,} up, {insights.disliked:,} down" * bool(insights.liked + insights.disliked),
            "Model": use * bool(model.calls or model.fallbacks) + (f", costing {model.cost:.2f}" if model.cost else ""),
        }
    )
    for problem, groups in ((problem, groups) for problem, groups in insights.missed.items() if groups):
        table = Table("Conversations", _HEADINGS[problem], box=box.SIMPLE_HEAD)
        for own in groups[:MOST_GROUPS]:
            table.add_row(
                text(f"{own.conversations:,}"), text(f"{own.text} ({own.product})" if own.product else own.text)
            )
        console().print(table)
