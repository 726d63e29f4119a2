"""What each platform's export means."""

# ruff: noqa: E501

import json
from datetime import datetime, timedelta, timezone

import pytest
from conftest import write_csv

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "export"
        write_csv(path, content) if isinstance(content, list) else path.write_text(content, encoding="utf-8")
        load.report = import_catalog(path, tmp_path / "store", **options)
        return {product["id"]: product for product in map(json.loads, export_catalog(tmp_path / "store"))}

    return load


def offers(product):
    return [(v["options"], v["price"], v["list_price"], v["available"], v["stock"]) for v in product["variants"]]


OLD = "Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Status,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src"
CURRENT = "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Status,Option1 name,Option1 value,SKU,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,Compare-at price,Product image URL"
SHOPIFY = """
tee,Tee,<p>Soft &amp; light</p><script>x()</script><ul><li>Cotton</li></ul>,Acme,Tees,"eco, new",true,active,Size,S,'01,shopify,2,deny,10.00,0.00,
tee,,,,,,,,,M,'02,shopify,0,deny,10.00,15.00,https://example.com/tee.jpg
tee,,,,,,,,,L,'03,shopify,0,continue,12.00,,
tee,,,,,,,,,,,,,,,,https://example.com/back.jpg
mug,Mug,,Acme,,,true,active,Title,Default Title,,,0,deny,5.00,,
draft,Draft,,,,,true,draft,Title,Default Title,,,,deny,5.00,,
off,Off,,,,,false,active,Title,Default Title,,,,deny,5.00,,
"""


@pytest.mark.parametrize("header", [OLD, CURRENT, OLD.upper()])
def test_shopify_csv(load, header):
    products = load(header + SHOPIFY)

    assert list(products) == ["tee", "mug"]
    assert offers(products["tee"]) == [
        ({"Size": "S"}, 10, None, True, 2),
        ({"Size": "M"}, 10, 15, False, 0),
        ({"Size": "L"}, 12, None, True, None),
    ]
    assert offers(products["mug"]) == [({}, 5, None, True, None)]
    tee = products["tee"]
    assert (tee["description"], tee["tags"], tee["variants"][0]["id"]) == ("Soft & light\nCotton", ["eco", "new"], "01")
    assert tee["image"] == "https://example.com/tee.jpg"
    assert load.report.skipped.counts == {"a product that is not published": 2}


def test_shopify_json(load):
    tee = {"id": 1, "handle": "tee", "title": "Tee", "vendor": "Acme", "tags": ["eco"], "options": [{"name": "Size"}]}
    variants = [
        {"id": 11, "option1": "S", "price": "10.00", "compare_at_price": "12.00", "available": True},
        {"id": 12, "option1": "M", "price": "10.00", "compare_at_price": None, "available": False},
        {"id": 13, "option1": "L", "price": "9.00", "inventory_management": "shopify", "inventory_quantity": 0},
    ]
    hidden = [tee | {"id": 2, "status": "archived"}, tee | {"id": 3, "published_at": None}]
    products = load(json.dumps({"products": [own | {"variants": variants} for own in (tee, *hidden)]}))

    assert list(products) == ["1"]
    assert [offer[1:] for offer in offers(products["1"])] == [
        (10, 12, True, None),
        (10, None, False, None),
        (9, None, False, 0),
    ]


def test_woocommerce(load, tmp_path):
    def row(number, kind, name, **cells):
        named = {key.replace("_", " "): text for key, text in cells.items()}
        return {
            "ID": number,
            "Type": kind,
            "SKU": f"s{number}",
            "Name": name,
            "Published": 1,
            "Regular price": 20,
        } | named

    color, size = {"Attribute 1 name": "Color"}, {"Attribute 2 name": "Size", "Attribute 2 value(s)": "Small, X-Large"}
    products = load(
        [
            row(2, "variation", "Tee - Red", Parent="id:1", Sale_price=15) | color | {"Attribute 1 value(s)": "Red"},
            row(1, "variable", "Tee", Categories="Sale, Clothing > Tees")
            | color
            | {"Attribute 1 value(s)": "Red, Grey"}
            | size,
            row(3, "variation", "Tee - Grey", Parent="s1", Stock=0)
            | color
            | {"Attribute 1 value(s)": "Grey", "Backorders allowed?": "notify"},
            row(4, "simple", "Cap", Sale_price=5, Date_sale_price_ends="2020-01-01 0:00:00") | {"In stock?": 0},
            row(5, "simple", "Secret", Visibility_in_catalog="hidden"),
            row(6, "simple", "Draft", Published=-1),
            row(7, "variation", "Orphan", Parent="gone"),
        ]
    )

    assert list(products) == ["1", "4"]
    assert offers(products["1"]) == [({"Color": "Red"}, 15, 20, True, None), ({"Color": "Grey"}, 20, None, True, None)]
    assert offers(products["4"]) == [({}, 20, None, False, None)]
    assert (products["1"]["category"], products["1"]["tags"]) == ("Clothing > Tees", ["Sale"])
    with Assistant(tmp_path / "store") as assistant:
        turn = assistant.send("gray, in XL")
    assert (turn.total, turn.products[0].options) == (1, {"Color": "Grey"})


def test_magento(load):
    def row(sku, **cells):
        return {
            "sku": sku,
            "store_view_code": "",
            "name": sku.title(),
            "price": 30,
            "product_online": 1,
            "qty": 5,
        } | cells

    unseen = {"visibility": "Not Visible Individually"}
    products = load(
        [
            row("top-s", special_price=25, **unseen),
            row("top-m", is_in_stock=0, **unseen),
            row("top-l", product_online=2, **unseen),
            row(
                "top",
                qty=0,
                categories="Default Category,Default Category/Men/Tops",
                additional_attributes="has_options=1,material=Cotton|Wool,care=Cold, gentle,manufacturer=Acme",
                configurable_variations="sku=top-s,size=S|sku=top-m,size=M|sku=top-l,size=L",
            ),
            row("top", store_view_code="fr", name="Haut"),
            row("part", **unseen),
        ]
    )

    assert list(products) == ["top"]
    assert offers(products["top"]) == [({"size": "S"}, 25, 30, True, 5), ({"size": "M"}, 30, None, False, 5)]
    assert products["top"]["attributes"] == {"material": "Cotton, Wool", "care": "Cold, gentle"}
    assert (products["top"]["brand"], products["top"]["category"]) == ("Acme", "Men > Tops")


ITEMS = [
    {"id": "a1", "item_group_id": "a", "title": '"Alp" Boot', "size": "9", "price": "80.00 EUR", "sale_price": "60.00 EUR"},
    {"id": "a2", "item_group_id": "a", "title": '"Alp" Boot', "size": "10", "price": "80.00 EUR", "availability": "out_of_stock"},
]  # fmt: skip


def test_google_feeds_agree(load):
    items = [
        {"availability": "in stock", "sale_price": "", "image_link": "https://example.com/a"} | item for item in ITEMS
    ]
    fields = ("".join(f"<g:{key}>{text}</g:{key}>" for key, text in item.items()) for item in items)
    shipping = "<g:shipping><g:price>4.00 USD</g:price></g:shipping>"
    entries = "".join(f"<item>{shipping}{own}</item>" for own in fields)
    from_xml = load(
        f'\n<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel>{entries}</channel></rss>'
    )

    assert offers(from_xml["a"]) == [({"size": "9"}, 60, 80, True, None), ({"size": "10"}, 80, None, False, None)]
    assert (from_xml["a"]["currency"], from_xml["a"]["title"]) == ("EUR", '"Alp" Boot')
    assert (
        load("\n".join("\t".join(cells) for cells in (items[0], *([item[key] for key in items[0]] for item in items))))
        == from_xml
    )


def test_one_title_does_not_fill_a_list(shop):
    chat = shop([{"id": n, "title": "Same Shoe" if n < 8 else f"Shoe {n}", "price": 10 + n} for n in range(12)])

    assert len({card.title for card in chat.say("under $50").products}) == 5


@pytest.mark.parametrize("prices", [{"price_min": 10, "price_max": 14}, {"price": "$10 - $14"}, {"price": "From $10"}])
def test_a_range_is_a_from_price(shop, prices):
    turn = shop([{"title": "Rug"} | prices]).say("a rug")

    assert (turn.products[0].price, turn.products[0].price_from) == (10, True)
    assert "from $10" in turn.reply


def test_attributes_are_read_from_titles_and_marked(shop):
    chat = shop(
        [
            {"title": "Pepe Jeans Men Grey T-shirt", "brand": "Pepe Jeans", "price": 9, "description": "Pure cotton."},
            {"title": "Women Red Jeans with Belt", "price": 20, "description": "Faux leather patch."},
            {"title": "Women Navy Jacket, Size M", "price": 30},
            {"title": "Unisex 1.5 L Flask", "price": 8},
        ]
    )
    asked = ["a gray cotton tee for my husband", "women's jeans", "a blue jacket in medium", "1500 ml", "leather"]
    turns = [chat.say("start over", said) for said in asked]

    assert [(turn.total, turn.products[0].price) for turn in turns[:4]] == [(1, 9), (1, 20), (1, 30), (1, 8)]
    assert turns[4].total == 0
    assert set(turns[0].products[0].derived) == {"category", "color", "gender", "material"}


def test_category_paths_and_tags_are_searchable(shop):
    rows = [
        ("Alpha", "Outdoor > Cooking > Stoves", "ultralight"),
        ("Beta", "Outdoor > Tents", "family"),
        ("Gamma", "Home > Mugs", ""),
    ]
    chat = shop([{"title": title, "category": path, "tags": tags, "price": 5} for title, path, tags in rows])

    assert chat.say("cooking").products[0].title == "Alpha"
    assert chat.say("outdoor").total == 2
    assert chat.say("ultralight").products[0].reasons == ["listed as “ultralight”"]


SHOPIFY_MUG = {"URL handle": "mug", "Title": "Mug", "Option1 value": "Default Title", "Price": 5}
WOO_MUG = {"ID": 1, "Type": "simple", "Name": "Mug", "Parent": "", "Regular price": 5}
MAGENTO_MUG = {"sku": "mug", "name": "Mug", "price": 5, "product_online": 1}
JSON_MUG = {"id": 1, "handle": "mug", "title": "Mug", "vendor": "Acme", "variants": [{"id": 2, "price": "5.00"}]}


def only_offer(products):
    (product,) = products.values()
    (offer,) = offers(product)
    return offer[1:]


@pytest.mark.parametrize(
    ("row", "sold_out", "beside_the_point"),
    [
        (SHOPIFY_MUG, {"Inventory quantity": 0}, {"Continue selling when out of stock": "DENY"}),
        (WOO_MUG, {"Stock": 0}, {"Low stock amount": 2}),
        (MAGENTO_MUG, {"qty": 0}, {"max_cart_qty": 10}),
    ],
)
def test_a_merge_without_stock_levels_restocks_nothing(load, row, sold_out, beside_the_point):
    load([row | sold_out])

    assert only_offer(load([row | beside_the_point], merge=True)) == (5, None, False, 0)
    assert only_offer(load([row | dict.fromkeys(sold_out, 3)], merge=True)) == (5, None, True, 3)


def test_a_products_json_without_stock_levels_restocks_nothing(load):
    load(json.dumps([JSON_MUG | {"variants": [{"id": 2, "price": "4.00", "available": False}]}]))

    assert only_offer(load(json.dumps([JSON_MUG]), merge=True)) == (5, None, False, None)


def test_one_files_stock_column_does_not_speak_for_another(load, tmp_path):
    load([SHOPIFY_MUG | {"Inventory quantity": 0}])
    cap = {"id": "cap", "title": "Cap", "price": 7, "stock": 1}
    files = [write_csv(tmp_path / "prices.csv", [SHOPIFY_MUG]), write_csv(tmp_path / "new.csv", [cap])]

    import_catalog(files, tmp_path / "store", merge=True)

    assert offers(json.loads(next(export_catalog(tmp_path / "store")))) == [({}, 5, None, False, 0)]


def test_an_export_without_stock_levels_is_pointed_out(load):
    load([SHOPIFY_MUG | {"Inventory tracker": "shopify"}])

    assert "no stock levels" in load.report.notes[0]


def page(path, ids):
    path.write_text(
        json.dumps({"products": [JSON_MUG | {"id": n, "variants": [{"id": n, "price": "5"}]} for n in ids]})
    )
    return path


@pytest.mark.parametrize(
    ("sizes", "warned"),
    [([30], True), ([50], True), ([250], True), ([30, 30], True), ([29], False), ([30, 4], False), ([30, 0], False)],
)
def test_full_pages_of_products_json_may_not_be_the_whole_shop(tmp_path, sizes, warned):
    pages = [page(tmp_path / f"{n}.json", range(1000 * n, 1000 * n + size)) for n, size in enumerate(sizes, 1)]
    report = import_catalog(pages, tmp_path / "store", vectors=False)

    assert (report.products, any("a full page" in note for note in report.notes)) == (sum(sizes), warned)


def test_an_empty_page_alone_is_refused(load):
    with pytest.raises(ShelftalkError, match="lists no products"):
        load('{"products": []}')


def test_shopify_json_of_one_product(load):
    products = load(json.dumps({"product": JSON_MUG | {"tags": "tea | coffee, gift"}}))

    assert (only_offer(products), products["1"]["tags"]) == ((5, None, True, None), ["tea | coffee", "gift"])


def test_a_themes_product_json_counts_in_cents(load):
    variants = [{"id": 2, "option1": "Tall", "price": 1250, "compare_at_price": 1500, "available": True}]
    theme = {"price_varies": False, "type": "Cups", "description": "<p>Glazed</p>", "options": ["Size"]}
    mug = load(json.dumps(JSON_MUG | theme | {"variants": variants}))["1"]

    assert offers(mug) == [({"Size": "Tall"}, 12.5, 15, True, None)]
    assert (mug["category"], mug["description"]) == ("Cups", "Glazed")


def woo_attribute(n, name, values, **flags):
    cells = {"name": name, "value(s)": values} | flags
    return {f"Attribute {n} {part}": text for part, text in cells.items()}


@pytest.mark.parametrize(
    ("parent", "expected"),
    [({"Stock": 3}, (True, 3)), ({"Stock": 0}, (False, 0)), ({"Stock": 0, "Backorders allowed?": 1}, (True, None))],
)
def test_a_woocommerce_variation_without_a_count_has_its_parents(load, parent, expected):
    rows = [WOO_MUG | {"Type": "variable"} | parent, WOO_MUG | {"ID": 2, "Type": "variation", "Parent": "id:1"}]

    assert only_offer(load(rows))[2:] == expected


def test_woocommerce_escapes_are_undone(load):
    cells = {"Name": "Cup &amp; Saucer", "Description": r"One\nSee D:\\notes", "Brands": r"Group > Ash\, Elm, Oak"}
    mug = load([WOO_MUG | cells | woo_attribute(1, "Coldest", "'-20 C")])["1"]

    assert (mug["title"], mug["description"]) == ("Cup & Saucer", "One\nSee D:\\notes")
    assert (mug["brand"], mug["tags"], mug["attributes"]) == ("Ash, Elm", ["Oak"], {"Coldest": "-20 C"})


def test_what_a_woocommerce_shop_never_shows_is_no_attribute(load):
    attributes = (
        woo_attribute(1, "Supplier", "Kiln 4", visible=0)
        | woo_attribute(2, "Glaze", "Matt", visible=0, **{"global": 1})
        | woo_attribute(3, "Size", "S, L", visible=0)
    )
    any_size = WOO_MUG | {"ID": 2, "Type": "variation", "Parent": "id:1"} | woo_attribute(1, "Size", "")

    mug = load([WOO_MUG | {"Type": "variable"} | attributes, any_size])["1"]

    assert mug["attributes"] == {"Glaze": "Matt", "Size": "S, L"}


def test_woocommerce_codes_survive_a_dataframe(load):
    parent = WOO_MUG | {"ID": "1.0", "Type": "variable", "Published": "1.0"}
    products = load([parent, WOO_MUG | {"ID": "2.0", "Type": "variation", "Parent": "id:1", "In stock?": "0.0"}])

    assert offers(products["1"]) == [({}, 5, None, False, None)]


@pytest.mark.parametrize(
    ("start", "end", "price"),
    [("25/03/20", "25/03/60", 4), ("01.03.20", "25.03.60", 4), ("3/25/20", "9999-12-31", 4), ("", "25/03/20", 5)],
)
def test_magento_writes_sale_dates_in_the_admins_locale(load, start, end, price):
    sale = {"special_price": 4, "special_price_from_date": start, "special_price_to_date": end}

    assert only_offer(load([MAGENTO_MUG | sale]))[0] == price


def test_any_magento_date_can_show_that_days_come_first(load, monkeypatch):
    class InApril(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2030, 4, 15, tzinfo=tz)

    monkeypatch.setattr("shelftalk.importers.sales.datetime", InApril)
    sale = MAGENTO_MUG | {"special_price": 4, "special_price_to_date": "02/06/30"}

    assert only_offer(load([sale | {"created_at": "25/01/30, 09:00"}]))[0] == 4
    assert only_offer(load([sale | {"created_at": "1/25/30, 9:00 AM"}]))[0] == 5


GOOGLE_MUG = {"id": "mug", "title": "Mug", "price": "5.00 USD", "availability": "in_stock", "image_link": "https://example.com/a"}  # fmt: skip


@pytest.mark.parametrize(("minutes", "price"), [((-5, 5), 4), ((5, 10), 5), ((-10, -5), 5)])
def test_a_google_sale_runs_between_its_times(load, minutes, price):
    now = datetime.now(timezone(timedelta(hours=-8)))
    dates = "/".join(f"{now + timedelta(minutes=n):%Y-%m-%dT%H:%M%z}" for n in minutes)

    assert only_offer(load([GOOGLE_MUG | {"sale_price": "4.00 USD", "sale_price_effective_date": dates}]))[0] == price


@pytest.mark.parametrize(
    ("categories", "paths"),
    [
        (r"Root/Home/Cups\/Mugs", ["Home > Cups/Mugs"]),
        ("Root/Gifts|Root/Home/Mugs", ["Home > Mugs", "Gifts"]),
        ("Root/Cups, Mugs/Tall,Root/Gifts", ["Cups, Mugs > Tall", "Gifts"]),
        ("Root/Home, Root/Gifts,Outlet/Seconds", ["Home", "Gifts", "Seconds"]),
    ],
)
def test_magento_categories(load, categories, paths):
    mug = load([MAGENTO_MUG | {"categories": categories}])["mug"]

    assert [mug["category"], *mug["tags"]] == paths


@pytest.mark.parametrize(
    ("packed", "attributes"),
    [
        ('height=4",finish=Matt', {"height": '4"', "finish": "Matt"}),
        ('height="4""",fit="a=1,b=2",use="Tea"|"Soup"', {"height": '4"', "fit": "a=1,b=2", "use": "Tea, Soup"}),
    ],
)
def test_magento_attributes_with_and_without_enclosure(load, packed, attributes):
    assert load([MAGENTO_MUG | {"additional_attributes": packed}])["mug"]["attributes"] == attributes


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"qty": "5.0000", "out_of_stock_qty": "2.0000", "use_config_min_qty": 0}, (True, 3)),
        ({"qty": 2, "out_of_stock_qty": 2, "use_config_min_qty": 0}, (False, 0)),
        ({"qty": 2, "out_of_stock_qty": 2, "use_config_min_qty": 1}, (True, 2)),
        ({"qty": 0, "product_type": "bundle", "is_in_stock": 1}, (True, None)),
        ({"qty": "0.0", "product_online": "1.0", "allow_backorders": "2.0"}, (True, None)),
    ],
)
def test_what_magento_has_for_sale(load, cells, expected):
    assert only_offer(load([MAGENTO_MUG | cells]))[2:] == expected


def test_magentos_default_row_wins_wherever_it_is(load):
    products = load([MAGENTO_MUG | {"store_view_code": "fr", "name": "Tasse", "price": 9}, MAGENTO_MUG])

    assert (products["mug"]["title"], only_offer(products)[0]) == ("Mug", 5)


def test_a_visible_magento_variation_outlives_its_disabled_parent(load):
    parent = MAGENTO_MUG | {"sku": "mugs", "product_online": 2, "configurable_variations": "sku=mug,size=S"}

    assert list(load([MAGENTO_MUG | {"visibility": "Catalog, Search"}, parent])) == ["mug"]


@pytest.mark.parametrize(
    "row",
    [
        MAGENTO_MUG | {"additional_attributes": "cost=1.500000,finish=Matt,wholesale_price=2"},
        SHOPIFY_MUG | {"Unit cost (product.metafields.own.cost)": 2, "finish (product.metafields.own.finish)": "Matt"},
    ],
)
def test_shoppers_never_see_what_a_product_cost_the_merchant(load, row):
    assert load([row])["mug"]["attributes"] == {"finish": "Matt"}


def atom(entry):
    given = "".join(f"<g:{key}>{text}</g:{key}>" for key, text in GOOGLE_MUG.items() if key != "title")
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><entry>{entry}{given}</entry></feed>'


def test_an_atom_entry_is_read_by_googles_fields(load):
    links = '<link rel="self" href="https://example.com/feed"/><link href="https://example.com/mug"/>'
    own = "<id>urn:entry:7</id><title>Mug</title><content>Glazed</content><published>2020-01-01T00:00:00Z</published>"
    mug = load(atom(own + links))["mug"]

    assert (mug["url"], mug["description"], mug["attributes"]) == ("https://example.com/mug", "Glazed", {})


def test_googles_lists_and_parts_mean_the_same_in_xml_and_in_a_table(load):
    details = {"Volume": "0,3 l", "Care": "Rinse, then dry"}
    from_xml = load(
        atom(
            "<g:structured_title><g:content>Mug: tall</g:content></g:structured_title>"
            "<g:product_type>Home > Mugs</g:product_type><g:product_type>Gifts</g:product_type>"
            "<g:product_highlight>Light</g:product_highlight><g:product_highlight>Stacks</g:product_highlight>"
            + "".join(
                f"<g:product_detail><g:attribute_name>{name}</g:attribute_name><g:attribute_value>{text}</g:attribute_value></g:product_detail>"
                for name, text in details.items()
            )
        )
    )
    cells = [
        *(GOOGLE_MUG | {"title": ""}).items(),
        ("structured_title", 'default:"Mug: tall"'),
        ("product_type", "Home > Mugs, Gifts"),
        ("product_highlight", "Light"),
        ("product_highlight", "Stacks"),
        ("product_detail", 'General:Volume:0,3 l,:Care:"Rinse, then dry"'),
    ]
    mug = from_xml["mug"]

    assert (mug["title"], mug["category"], mug["tags"]) == ("Mug: tall", "Home > Mugs", ["Gifts"])
    assert mug["attributes"] == {"volume": "0,3 l", "care": "Rinse, then dry"}
    assert load("\n".join(map("\t".join, zip(*cells, strict=True)))) == from_xml


def test_an_expired_google_item_is_not_shown(load):
    dates = {"gone": "2020-01-01T00:30-0800", "here": "2090-01-01T00:30Z", "unclear": "soon"}

    assert list(load([GOOGLE_MUG | {"id": own, "expiration_date": day} for own, day in dates.items()])) == [
        "here",
        "unclear",
    ]


def test_google_variants_can_differ_by_gender(load):
    shared = GOOGLE_MUG | {"item_group_id": "tee", "age_group": "adult"}
    tee = load([shared | {"id": gender, "gender": gender} for gender in ("male", "female")])["tee"]

    assert [variant["options"] for variant in tee["variants"]] == [{"gender": "male"}, {"gender": "female"}]
    assert tee["attributes"] == {"age_group": "adult"}


def test_what_a_feed_tells_only_google_is_no_attribute(load):
    for_google = {"auto_pricing_min_price": "3.00 USD", "pause": "ads", "video_link": "https://example.com/v"}

    assert load([GOOGLE_MUG | for_google | {"condition": "new"}])["mug"]["attributes"] == {"condition": "new"}


def test_a_google_detail_never_replaces_the_items_own_field(load):
    detail = "<g:attribute_name>Title</g:attribute_name><g:attribute_value>Sir</g:attribute_value>"

    assert load(atom(f"<title>Mug</title><g:product_detail>{detail}</g:product_detail>"))["mug"]["title"] == "Mug"
