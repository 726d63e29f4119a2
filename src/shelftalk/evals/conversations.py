"""`evaluate`: a suite, put to an assistant on a store."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from shelftalk.app import Assistant
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.errors import SettingsError
from shelftalk.evals.oracle import Oracle
from shelftalk.evals.scoring import Scores, play, scored
from shelftalk.evals.suite import SAMPLE_SUITES, Scenario, read_suite
from shelftalk.evals.systems import OWN, Systems
from shelftalk.importers.formats.exported import export_line
from shelftalk.providers import ModelChoice, Models, open_models
from shelftalk.settings import load_settings
from shelftalk.store import Location

Report = dict[str, Scores]  # by system


def evaluate(
    suites: Sequence[Location] = (),
    store: Location | None = None,
    *,
    model: ModelChoice | None = None,
    tries: int = 1,
    ablate: bool = False,
    peer: ModelChoice | None = None,
    judge: ModelChoice | None = None,
    prompts: Mapping[str, str] | None = None,
) -> Report:
    """With no suites, the sample store's own. Its orders are only rehearsed, so a live store is safe to evaluate."""
    if store and not suites:
        raise SettingsError(f"Name a suite for this store. To make one: shelftalk eval generate --store {store}")
    suite = read_suite([Path(own) for own in suites] or [SAMPLE_SUITES])
    rival, marker = _opened(peer), _opened(judge)
    with Assistant(store, model=model, prompts=prompts, rehearsing=True) as assistant:
        suite.check_against(oracle := Oracle(exported(assistant.services.catalog), suite.glossary))
        systems = Systems(assistant)
        played = play(suite.scenarios, systems.whole, oracle, tries)
        report = {OWN: scored(played, marker)}
        report |= {own.name: scored(play(suite.scenarios, own, oracle)) for own in systems.ablations if ablate}
        if rival and (lists := [own for own in played if _only_lists(own.scenario)]):
            report[f"{OWN}, on the peer's scenarios"] = scored(lists)
            other = systems.peer(rival)
            report[other.name] = scored(play([own.scenario for own in lists], other, oracle, tries), marker)
    return report


def exported(catalog: Catalog) -> list[str]:
    with catalog.reading() as shelf:
        return [export_line(product, shelf.profile.currency) for product in shelf.products()]


def _opened(choice: ModelChoice | None) -> Models | None:
    return open_models(choice, "none", load_settings()) if choice else None


def _only_lists(scenario: Scenario) -> bool:
    of_lists = ("lowest", "highest", "lower", "higher")
    return all(step.hold is not None and all(verb in of_lists for verb, _ in step.checks) for step in scenario.steps)
