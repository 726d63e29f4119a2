"""An answer from a product's own listing, in the listing's words."""

from shelftalk.catalog_db.shelf import Item
from shelftalk.products import web_address
from shelftalk.replies.phrases import sentence, shortened, with_contact
from shelftalk.text.contents import Verdict
from shelftalk.text.excerpts import Excerpt
from shelftalk.tools.listing import Contains, Quoted

LONGEST_QUOTATION = 900


def quoted_text(finding: Quoted, tag: str, contact: str) -> str:
    if finding.is_a_summary:
        return f"About {tag}: {_quotation(finding.excerpts)}" if finding.excerpts else ""
    if finding.excerpts:
        return f"The listing for {tag} says: {_quotation(finding.excerpts)}"
    return with_contact(f"The listing for {tag} doesn't say, so please ask the store", contact)


def contents_text(finding: Contains, tag: str, contact: str) -> str:
    name, contents, words = finding.name, finding.contents, _quotation(finding.excerpts)
    if contents.verdict is Verdict.CONTAINS:
        return f"{sentence(tag)} is listed with {name}: {words}"
    if contents.verdict is Verdict.UNKNOWN:
        said = f" It only says {words}" if contents.excerpt else ""
        asking = with_contact("Please ask the store", contact)
        return f"The listing for {tag} doesn't say whether it has {name}.{said} {asking}"
    if contents.is_by_its_list:
        return f"The listing for {tag} has no {name}: {words}"
    return f"{sentence(tag)} is listed as free of {name}: {words}"


def picture_text(item: Item, tag: str) -> str:
    if image := web_address(item.variant.image) or web_address(item.product.image):
        return f"Here is {tag}: {image}"
    page = web_address(item.product.url)
    return f"I have no picture of {tag}." + (f" Its page may: {page}" if page else "")


def _quotation(excerpts: list[Excerpt]) -> str:
    texts = [own.text if own.text[-1] in ".!?" or own is excerpts[-1] else f"{own.text}." for own in excerpts]
    return f"“{shortened(' '.join(texts), LONGEST_QUOTATION)}”"
