"""The sentence that answers a question on products. Where the catalog is silent, it says so."""

from typing import assert_never

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.money import show_money
from shelftalk.products import PRICE
from shelftalk.replies.listings import contents_text, picture_text, quoted_text
from shelftalk.replies.phrases import describe, fact, joined, sentence, shortened, tag_of, with_contact
from shelftalk.replies.shopping import what_is_left
from shelftalk.state.turn import Comparison, Evidence
from shelftalk.tools import findings as f
from shelftalk.tools.compare import Table, shown_value
from shelftalk.tools.listing import Contains, Quoted
from shelftalk.tools.options import values_of
from shelftalk.tools.outcomes import Details

MOST_POINTS = 4


class Wording:
    """Of one answer's findings."""

    def __init__(self, details: Details, profile: Profile) -> None:
        self._details, self._profile, self._each = details, profile, range(len(details.items))

    def sentences(self) -> list[str]:
        findings = self._details.findings
        if len(findings) > 1 and all(
            isinstance(own, Quoted) and not (own.excerpts or own.is_a_summary) for own in findings
        ):
            return [with_contact("Their listings don't say, so please ask the store", self._details.contact)]
        return list(dict.fromkeys(filter(None, map(self._sentence, findings))))

    def evidence(self) -> list[Evidence]:
        quoting = (own for own in self._details.findings if isinstance(own, Quoted | Contains))
        items = self._details.items
        found = (Evidence(id=items[own.index].product.id, text=part.text) for own in quoting for part in own.excerpts)
        fits = (own for own in self._details.findings if isinstance(own, f.Fit) and own.evidence)
        return list(
            dict.fromkeys((*found, *(Evidence(id=items[own.index].product.id, text=own.evidence) for own in fits)))
        )

    def comparison(self) -> Comparison | None:
        table = self._details.table
        return Comparison(rows=table.rows, verdict=self._verdict(table), places=self._details.places) if table else None

    def _tag(self, index: int) -> str:
        return tag_of(self._details.items[index].product.title, self._details.places[index])

    def _shown(self, index: int, facet: Facet) -> str | None:
        return shown_value(self._details.items[index], facet, self._profile.currency)

    def _sentence(self, finding: f.Finding) -> str:  # noqa: C901  # a line for each of a closed union
        match finding:
            case f.Extreme():
                return self._extreme(finding)
            case f.PriceRange():
                return self._price_range()
            case f.BestValue():
                return self._best_value(finding)
            case f.ProsAndCons():
                return self._pros_and_cons(finding)
            case f.Fit():
                return self._fit(finding)
            case f.Stock():
                return self._stock(finding)
            case f.Listed(index, facet, has):
                return self._listed(index, facet, has=has)
            case Quoted(index):
                return quoted_text(finding, self._tag(index), self._details.contact)
            case Contains(index):
                return contents_text(finding, self._tag(index), self._details.contact)
            case f.Picture(index):
                return picture_text(self._details.items[index], self._tag(index))
            case f.OnSale(index):
                return self._on_sale(index)
            case f.Suitability():
                return self._suitability(finding)
            case f.NotListed(facets):
                return f"I don't know the {joined(facet.label for facet in facets)}: it isn't listed."
            case _:
                assert_never(finding)

    def _fit(self, fit: f.Fit) -> str:
        if fit.evidence:
            return f"Yes, {self._tag(fit.index)} is listed as fitting: “{fit.evidence}”."
        return f"No listing says that {self._tag(fit.index)} fits it, so I can't confirm that."

    def _listed(self, index: int, facet: Facet, *, has: bool) -> str:
        listed = shortened(fact(facet, self._details.items[index].facts[facet.name]), 80)
        return f"{'Yes' if has else 'No'}, {self._tag(index)} is listed as {listed}."

    def _on_sale(self, index: int) -> str:
        if self._details.items[index].variant.list_price:
            return f"Yes, {self._tag(index)} is on sale."
        return f"No, {self._tag(index)} is at its usual price."

    def _extreme(self, finding: f.Extreme) -> str:
        facet, best, is_high = finding.facet, finding.best, finding.direction == "high"
        known = [n for n in self._each if self._shown(n, facet)]
        if not known:
            return f"I don't know: the {facet.label} isn't listed for these."
        unknown = joined(self._tag(n) for n in self._each if n not in known)
        missing = f" It isn't listed for {unknown}." if unknown else ""
        if not best:
            is_level = len(known) > 1 and len({self._shown(n, facet) for n in known}) == 1
            opening = "They are level on" if is_level else "I can't rank them on"
            return f"{opening} {facet.label}.{missing}"
        quality = facet.concept.high if is_high else facet.concept.low
        title = f"the {quality.most[0]}" if quality.most else f"{'top' if is_high else 'lowest'} on {facet.label}"
        verb = "is" if len(best) == 1 else "are jointly"
        return f"{sentence(joined(map(self._tag, best)))} {verb} {title}: {self._shown(best[0], facet)}.{missing}"

    def _price_range(self) -> str:
        prices = [item.variant.price for item in self._details.items if not item.variant.on_request]
        if not prices:
            return "These are priced on request."
        lowest, highest = (show_money(end(prices), self._profile.currency) for end in (min, max))
        return f"These run from {lowest} to {highest}." if lowest != highest else f"The price is {lowest}."

    def _best_value(self, finding: f.BestValue) -> str:
        if finding.pick is None:
            return "I need at least two priced products to weigh up value."
        weighed = joined(facet.label for facet in finding.weighed[:5])
        basis = f"Weighing {weighed} against price" if weighed else "With only prices to go by"
        price = self._shown(finding.pick, self._profile.facet(PRICE))
        return f"{basis}, {self._tag(finding.pick)} is the best value, at {price}."

    def _pros_and_cons(self, finding: f.ProsAndCons) -> str:
        def points(facets: list[Facet]) -> str:
            labels = ((PRICE if own.name == PRICE else own.label, own) for own in facets[:MOST_POINTS])
            shown = joined(f"{label} ({self._shown(finding.index, facet)})" for label, facet in labels)
            return shown or "none that is listed"

        tag = sentence(self._tag(finding.index))
        if not finding.pros and not finding.cons:
            return f"{tag}: the listings give me nothing that sets it above or below the others."
        return f"{tag}, against the others here. Pros: {points(finding.pros)}. Cons: {points(finding.cons)}."

    def _stock(self, finding: f.Stock) -> str:
        item, tag, variants = self._details.items[finding.index], sentence(self._tag(finding.index)), finding.variants
        if finding.state != "in_stock":
            state = "sold out" if finding.state == "sold_out" else "not available"
            return f"{tag} is {state} in {joined(finding.values)}. In stock: {what_is_left(variants)}."
        options = [facet for facet in finding.facets if facet.name in item.variant.options]
        counts = [own.variant.stock for own in variants]
        is_counted = None not in counts and (finding.is_chosen or not options)
        count = f" ({sum(filter(None, counts))} left)" if is_counted else ""
        if all(own.variant.ordering.awaited for own in variants):
            return f"{tag} is not in stock yet, but you can have it on {variants[0].variant.ordering.awaited}."
        if not item.variant.options:
            return f"{tag} is in stock{count}{', in one version only' if finding.facets else ''}."
        if len(options) == 1 and not finding.is_chosen:
            return f"{tag} is in stock in {joined(values_of(variants, options[0].name))}{count}."
        return f"{tag} is in stock in {what_is_left(variants)}{count}."

    def _suitability(self, finding: f.Suitability) -> str:
        tag, needs = self._tag(finding.index), {describe(c, self._profile): met for c, met in finding.needs.items()}
        if not needs:
            return f"The listing for {tag} gives me nothing to judge {finding.purpose} by."
        has, lacks = (joined(text for text, met in needs.items() if met == wanted) for wanted in (True, False))
        parts = filter(None, (has and f"has {has}", lacks and f"isn't listed with {lacks}"))
        return f"Of what I'd look for in {finding.purpose}, {tag} {', but '.join(parts)}."

    def _verdict(self, table: Table) -> str:
        if (pick := table.pick) is None:
            return "The listings give me nothing that makes one better, so it comes down to taste."
        opening = "For what you've asked" if table.is_informed else "Overall"
        opening = f"For {joined(table.purposes)}" if table.purposes else opening
        wins = [row.label for row in table.rows if pick in row.best][:4]
        why = f"it wins on {joined(wins)}" if wins else "it meets the most of that"
        verdict, variants = (
            f"{opening}, I'd take {self._tag(pick)}: {why}.",
            [own.variant for own in self._details.items],
        )
        cheapest = next((row.best for row in table.rows if row.attribute == PRICE), [])
        if not cheapest or pick in cheapest or variants[pick].on_request:
            return verdict
        less = show_money(variants[pick].price - variants[cheapest[0]].price, self._profile.currency)
        return f"{verdict} {sentence(self._tag(cheapest[0]))} costs {less} less."
