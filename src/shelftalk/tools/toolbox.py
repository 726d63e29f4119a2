"""The commands as LangChain tools, which the rules and a model call alike."""

from dataclasses import dataclass, field
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.routes import Searcher
from shelftalk.state import commands as c
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.ledger import Retract, Settle
from shelftalk.state.memory import Memory, Said
from shelftalk.state.outcomes import Outcome, Remark, WhichOne
from shelftalk.state.turn import DEFAULT_LIMIT
from shelftalk.tools import preferences
from shelftalk.tools.details import describe
from shelftalk.tools.policy import look_up_policy
from shelftalk.tools.preferences import Step, edit
from shelftalk.tools.search import search, search_by_meaning


@dataclass
class Visit:
    """What a turn's tools work on. It travels in the call's config, out of reach of a model's arguments."""

    memory: Memory
    shelf: Shelf
    limit: int = DEFAULT_LIMIT
    outcomes: list[Outcome] = field(default_factory=list)
    said: tuple[Said, ...] = ()
    searcher: Searcher = field(default_factory=Searcher)


def perform(command: c.Command, visit: Visit) -> Step:
    memory, shelf = visit.memory, visit.shelf
    is_waiting = memory.choosing is not None and memory.choosing.tool == c.Relate.tool
    if is_waiting and isinstance(command, c.Refine | c.Search) and any(isinstance(o, WhichOne) for o in visit.outcomes):
        return _postponed(command, memory), []
    match command:
        case c.Require() | c.Wish():
            return preferences.want(memory, shelf, command.constraint(hard=isinstance(command, c.Require)))
        case c.Avoid(attribute=attribute, values=values):
            for value in values:
                memory, _ = preferences.want(
                    memory, shelf, Constraint(attribute=attribute, op=Op.IS_NOT, values=(value,))
                )
            return memory, []
        case c.TakeBack(attribute=attribute, values=values, only=only):
            return edit(memory, Retract(shelf.profile.facet(attribute).name, tuple(values), only or "")), []
        case c.NoPreference(attribute=attribute):
            return edit(memory, Settle(shelf.profile.facet(attribute).name)), []
        case c.Refine():
            return preferences.refine(memory, shelf, command)
        case c.Relate():
            return preferences.relate(memory, shelf, command)
        case c.Undo():
            return preferences.undo(memory)
        case c.StartOver():
            return preferences.start_over(memory)
        case c.Search(more=more):
            return search(memory, shelf, limit=visit.limit, more=more, said=visit.said, searcher=visit.searcher)
        case c.Describe(positions=positions, attributes=attributes):
            return describe(memory, shelf, positions, attributes)
        case c.LookUpPolicy(question=question):
            return memory, [look_up_policy(shelf, question)]
        case c.Converse(topic="unclear"):
            return search_by_meaning(memory, shelf, visit.limit, visit.said, visit.searcher)
        case c.Converse(topic=topic):
            return memory, [Remark(topic)]
    raise NotImplementedError(command.tool)


def _postponed(command: c.Command, memory: Memory) -> Memory:
    """ "Like that one but lighter" is finished once the shopper has said which."""
    choosing = memory.choosing
    then = (*choosing.then, (command.tool, command.model_dump(mode="json", exclude_defaults=True))) if choosing else ()
    return memory.model_copy(update={"choosing": choosing and choosing.model_copy(update={"then": then})})


def _tool(schema: type[c.Command]) -> BaseTool:
    def run(config: RunnableConfig, **arguments: Any) -> list[Outcome]:
        visit = cast(Visit, config["configurable"]["visit"])
        visit.memory, outcomes = perform(schema(**arguments), visit)
        visit.outcomes += outcomes
        return outcomes

    return StructuredTool(name=schema.tool, description=schema.__doc__ or "", args_schema=schema, func=run)


TOOLS = {schema.tool: _tool(schema) for schema in c.COMMANDS}


def call(command: c.Command, visit: Visit) -> None:
    TOOLS[command.tool].invoke(dict(command), {"configurable": {"visit": visit}})
