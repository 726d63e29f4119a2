"""Every tool. A model's schemas, the MCP server and the manual's table all come from this list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shelftalk.state import commands as c
from shelftalk.tools import (
    cart,
    checkout,
    choices,
    clarify,
    describe,
    ingredients,
    live_shop,
    orders,
    picking,
    policy,
    preferences,
    remarks,
    search,
    sets,
)
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Step


@dataclass(frozen=True)
class Tool:
    """`run` returns a new memory, and changes nothing else: the guard tries it on a copy first."""

    command: type[c.Command]  # its name, description and flat arguments
    run: Callable[[Any, ToolContext], Step]
    takes: type | None = None  # what the command is resolved to, if it has words in it
    writes: bool = False  # it may change the preferences or the cart
    mcp: tuple[str, ...] | None = None  # the MCP tools that stand for it; with None, it is served as it is

    @property
    def name(self) -> str:
        return self.command.tool

    @property
    def description(self) -> str:
        return " ".join((self.command.__doc__ or "").split())


TOOLS = (
    Tool(c.Require, preferences.require, writes=True),
    Tool(c.Wish, preferences.wish, writes=True),
    Tool(c.Avoid, preferences.avoid, writes=True),
    Tool(ingredients.AvoidIngredient, ingredients.avoid_ingredient, writes=True),
    Tool(picking.Hide, picking.hide, picking.Hiding, writes=True, mcp=("hide_product",)),
    Tool(picking.PickOut, picking.pick_out, writes=True),
    Tool(c.TakeBack, preferences.take_back, writes=True),
    Tool(c.NoPreference, preferences.no_preference, writes=True),
    Tool(c.Refine, preferences.refine, preferences.Refinement, writes=True, mcp=("search_products",)),
    Tool(c.Relate, preferences.relate, preferences.Relation, writes=True, mcp=("search_products",)),
    Tool(c.Undo, preferences.undo, writes=True),
    Tool(c.StartOver, preferences.start_over, writes=True),
    Tool(c.Search, search.search, search.SearchCall, mcp=("search_products",)),
    Tool(sets.PlanSet, sets.plan_set, writes=True),
    Tool(c.Describe, describe.describe, describe.Inquiry, mcp=("get_product", "ask_about_product", "compare_products")),
    Tool(choices.ListChoices, choices.list_choices),
    Tool(c.LookUpPolicy, policy.answer_on_policy, mcp=("look_up_policy",)),
    Tool(c.ChangeCart, cart.change_cart, cart.CartCall, writes=True, mcp=("add_to_cart", "set_quantity", "get_cart")),
    Tool(c.CheckOut, checkout.check_out, mcp=("start_checkout", "complete_checkout")),
    Tool(c.LookUpOrders, orders.look_up_orders, mcp=()),
    Tool(ingredients.ReportReaction, ingredients.report_reaction),
    Tool(c.Converse, remarks.converse, mcp=()),
)

# Code alone makes these calls. No model or agent is offered them.
_OWN: dict[type, Callable[[Any, ToolContext], Step]] = {
    c.PlaceOrder: checkout.place_order,
    c.TrackOrder: live_shop.track_order,
    orders.PointAtOrder: orders.point_at_order,
    orders.Cancellation: orders.cancel_order,
    preferences.Withdrawal: preferences.withdraw,
    clarify.Ambiguity: clarify.ask_which,
    clarify.Postponed: clarify.postpone,
    clarify.HeldBack: clarify.ask_first,
    c.AskAbout: clarify.ask_about,
    remarks.Tell: remarks.tell,
    c.LeaveMessage: remarks.leave_message,
    c.GiveAnswer: remarks.give_answer,
}
RUNNERS = {tool.takes or tool.command: tool.run for tool in TOOLS} | _OWN
