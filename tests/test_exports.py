"""The hosted platforms' exports, files that are easy to misread, and what no shopper may see."""

# ruff: noqa: E501

import json
from datetime import UTC, datetime, timedelta

import pytest
from conftest import Chat, cart
from scripting import SEARCH

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog
from shelftalk.doctor import examine


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        load.report = import_catalog(tmp_path / "export", tmp_path / "store", **options)
        return {own["title"]: own for own in map(json.loads, export_catalog(tmp_path / "store"))}

    return load


@pytest.fixture
def talk(load, tmp_path):
    opened = []

    def talk(content, **options):
        load(content, **options)
        opened.append(Assistant(tmp_path / "store"))
        return Chat(opened[-1])

    yield talk
    for assistant in opened:
        assistant.close()


def offers(products):
    """As "Tee M 8<10 x2": its options, its price below any former one, and its stock, or "out"."""

    def shown(title, own):
        price = f"{own['price']}" + (f"<{own['list_price']}" if own["list_price"] else "")
        stock = ["out"] if not own["available"] else [f"x{own['stock']}"] * bool(own["stock"])
        return " ".join((title, *own["options"].values(), price, *stock))

    return [shown(title, own) for title, product in products.items() for own in product["variants"]]


SQUARESPACE = """Product ID [Non Editable],Variant ID [Non Editable],Title,Option Name 1,Option Value 1,Price,Sale Price,On Sale,Stock,Visible
a,a1,Print,Size,A4,10.00,4.00,No,Unlimited,Yes
,a2,,Size,A3,20.00,15.00,Yes,0,
b,b1,Proof,Size,A4,5.00,0.00,No,1,No
,b2,,Size,A3,6.00,0.00,No,1,
"""
OLD_WIX = """handleId,fieldType,name,price,surcharge,visible,discountMode,discountValue,inventory,cost,productOptionName1,productOptionDescription1
a,Product,Wrap,19.99,,true,PERCENT,10,0,3,Color,"#fff:White;rgb(0,0,0):Black;#f00:Red"
a,Variant,,,5,true,,,2,,,#fff:White
a,Variant,,,-2,true,,,OutOfStock,,,"rgb(0,0,0):Black"
a,Variant,,,,false,,,2,,,#f00:Red
b,Product,Sock,8,,true,AMOUNT,3,InStock,,Size,S;M
c,Product,Test,1,,false,PERCENT,0,InStock,,,
"""
WIX = """handle,fieldType,name,visible,media,price,strikethroughPrice,cost,inventory,preOrderEnabled,productOptionName1,productOptionChoices1
a,PRODUCT,Tote,TRUE,,,,,,,Size,S;L
a,VARIANT,,TRUE,,20,25,9,3,,Size,S
a,VARIANT,,TRUE,,22,,9,OUT_OF_STOCK,TRUE,Size,L
a,MEDIA,,,https://example.com/a.jpg,,,,,,,
"""
ETSY = """TITLE,PRICE,CURRENCY_CODE,QUANTITY,VARIATION 1 TYPE,VARIATION 1 NAME,VARIATION 1 VALUES,SKU
Ring,30,GBP,4,Custom Property,Size,"6,7","r6,r7"
Pin,5,GBP,0,,,,p
"""
SQUARE = """Token,Item Name,Variation Name,Square Online Item Visibility,Price,Online Sale Price,Archived,Default Unit Cost,Enabled A,Current Quantity A,Enabled B,Current Quantity B
1,Tea,Small,visible,3,,N,1,Y,2,Y,5
2,Tea,Large,visible,5,4,N,1,Y,0,N,9
3,Bun,Regular,visible,2,,N,1,Y,0,Y,
4,Tart,Regular,hidden,2,,N,1,Y,1,Y,1
5,Pie,Regular,visible,2,,Y,1,Y,1,Y,1
"""
BIGCOMMERCE = """Item,ID,Name,SKU,Options,Inventory Tracking,Current Stock,Price,Cost Price,Retail Price,Sale Price,Is Visible
Product,1,Towel,T,,variant,0,20.00,7,0.00,15.00,TRUE
Variant,1,,T1,Type=Rectangle|Name=Size|Value=SType=Swatch|Name=Color|Value=Red[#f00],,3,,7,,,
Variant,2,,T2,Type=Rectangle|Name=Size|Value=LType=Swatch|Name=Color|Value=Red[#f00],,0,30.00,7,,,
Image,9,,,,,,,,,,
Product,2,Jar,J,,none,0,8.00,2,10.00,0.00,TRUE
Product,3,Lid,L,,none,0,1.00,0,0.00,0.00,FALSE
"""
PRESTASHOP = """Product ID;Active (0/1);Name *;Price tax included;Wholesale price;Discount amount;Discount percent;Discount to (yyyy-mm-dd);Quantity;Visibility;Unit price;Out of stock action
1;1;Soap;10;2;;20;2099-01-01;4;both;40;0
2;1;Oil;10;2;3;;2020-01-01;0;both;40;1
3;0;Old;10;2;;;;4;both;;0
4;1;Unseen;10;2;;;;4;none;;0
"""
GERMAN = """ID,Typ,Artikelnummer,Name,Veröffentlicht,Vorrätig?,"Datum, an dem Angebotspreis endet",Angebotspreis,Regulärer Preis,Übergeordnetes Produkt,Attribut 1 Name,Attribut 1 Wert(e)
1,variable,h,Hemd,1,1,,,,,Größe,"S, M"
2,variation,,Hemd - S,1,1,2020-01-31,"9,50","19,50",h,Größe,S
3,variation,,Hemd - M,1,0,,"9,50","19,50",id:1,Größe,M
"""
IN_ANY_LANGUAGE = "\n".join(
    ",".join(cells.get(n, fill.format(chr(0x3B1 + n // 6), chr(0x3B1 + n % 6))) for n in range(39))
    for fill, cells in (
        ("{}{}", {18: "βάρος (kg)", 19: "μήκος (cm)", 20: "πλάτος (cm)", 21: "ύψος (cm)"}),
        ("", {0: "1", 1: "simple", 3: "Cup", 4: "1", 13: "1", 14: "3", 24: "4", 25: "5"}),
        ("", {0: "2", 1: "simple", 3: "Jug", 4: "1", 6: "hidden", 13: "1", 25: "9"}),
    )
)
MAGENTO = """sku,attribute_set_code,product_websites,name,price,weight,qty,min_cart_qty,use_config_min_sale_qty,qty_increments,enable_qty_increments,custom_options
a,Default,base,Desk,100,12,9,1,1,0,0,"name=Top,type=drop_down,required=1,price=20.0000,price_type=fixed,option_title=Oak|name=Top,type=drop_down,required=1,price=50,price_type=percent,option_title=Glass|name=Note,type=field,required=0,price=5"
b,Default,base,Tile,2,,100,10,0,5,1,
c,Default,,Ghost,2,,100,1,1,0,0,
d,Default,base,Brick,2,,3,6,0,0,0,
e,Default,base,Sign,0,,1,1,1,0,0,"name=Size,type=radio,required=1,price=20,option_title=S"
"""
PHONES = """<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{}</channel></rss>""".format(
    "".join(
        f"""<item><g:id>{size}</g:id><g:item_group_id>p</g:item_group_id><g:item_group_title>Norra phone</g:item_group_title>
        <title>Norra phone {size} GB</title><g:price>49 USD</g:price><g:availability>in stock</g:availability><g:custom_note>x</g:custom_note>
        <g:variant_option><g:name>Storage</g:name><g:value>{size} GB</g:value></g:variant_option>
        <g:subscription_cost><g:period>month</g:period><g:period_length>24</g:period_length><g:amount>{monthly} USD</g:amount></g:subscription_cost></item>"""
        for size, monthly in ((512, 35), (128, 20))
    )
)
PHONES_AS_A_TABLE = """id\titem_group_id\ttitle\tprice\tavailability\tvariant_option(name:value)\tsubscription_cost
1\tp\tPhone\t0 USD\tin stock\tStorage:128 GB,Finish:Matte\tyear:2:100 USD
2\tq\tOwl bib\t9 USD\tout of stock\t\t
3\tq\tFox bib\t9 USD\tin stock\t\t
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SQUARESPACE, ["Print A4 10", "Print A3 15<20 out"]),
        (OLD_WIX, ["Wrap White 22.49<24.99 x2", "Wrap Black 16.19<17.99 out", "Sock S 5<8", "Sock M 5<8"]),
        (WIX, ["Tote S 20<25 x3", "Tote L 22"]),
        (ETSY, ["Ring 6 30 x4", "Ring 7 30 x4", "Pin 5 out"]),
        (SQUARE, ["Tea Small 3 x7", "Tea Large 4<5 out", "Bun 2"]),
        (BIGCOMMERCE, ["Towel S Red 15<20 x3", "Towel L Red 30 out", "Jar 8<10"]),
        (PRESTASHOP, ["Soap 8<10 x4", "Oil 10"]),
        (GERMAN, ["Hemd S 19.5", "Hemd M 9.5<19.5 out"]),
        (IN_ANY_LANGUAGE, ["Cup 4<5 x3"]),
        (MAGENTO, ["Desk Oak 120 x9", "Desk Glass 150 x9", "Tile 2 x100", "Brick 2 out", "Sign S 20 x1"]),
        (PHONES, ["Norra phone 512 GB 889", "Norra phone 128 GB 529"]),
        (PHONES_AS_A_TABLE, ["Phone 128 GB Matte 200", "Owl bib 9 out", "Fox bib 9"]),
    ],
    ids=range(12),
)
def test_each_platforms_variants_sales_stock_and_hidden_products(load, text, expected):
    products = load(text)

    assert offers(products) == expected
    assert {name for own in products.values() for name in own["attributes"]} <= {"weight"}
    assert load("\n".join(map(json.dumps, products.values()))) == products


def test_a_woocommerce_export_points_to_connect(load):
    load(GERMAN)

    assert "shelftalk connect" in load.report.notes[0]


def test_a_contracts_payments_count_against_a_budget(talk):
    chat = talk(PHONES)
    (card,) = chat.say("a phone under $600").products

    assert card.options == {"storage": "128 GB"} and "24 monthly payments of $20" in card.reasons[0]
    assert not chat.say("under $100").products


def test_the_cart_keeps_to_a_minimum_and_an_increment(talk):
    chat = talk(MAGENTO)

    assert cart(chat.say("add 3 Tile")) == []
    assert cart(chat.say("yes")) == ["10 b"]
    assert cart(chat.say("make it 12")) == ["15 b"]


def test_a_pre_order_is_not_called_in_stock(talk):
    chat = talk(WIX.replace("3,,Size,S", "0,TRUE,Size,S"))

    assert "pre-order" in chat.say("a tote", "is it in stock?").reply


def test_a_sale_starts_and_ends_with_no_new_import(talk, monkeypatch, tmp_path):
    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + cls.ahead

    monkeypatch.setattr("shelftalk.catalog_db.offers.datetime", Clock)
    monkeypatch.setattr("shelftalk.catalog_db.catalog.time", lambda: Clock.now(UTC).timestamp())
    first, last = (datetime.now(UTC) + timedelta(days) for days in (2, 4))
    chat = talk(f"title,price,sale price,sale start,sale end,stock\nKettle,30,20,{first:%d %B %Y},{last:%Y-%m-%d},1")
    chat.say("add the kettle", "check out", "yes")
    seen = []
    for days in (3, 6):
        Clock.ahead = timedelta(days)
        chat.say("cancel my order", "yes")
        turn = Chat(chat.assistant).say("a kettle under $25")
        seen.append([(card.price, card.list_price) for card in (*turn.products, *turn.nearest)] + [turn.total])

    assert seen == [[(20, 30), 1], [(30, None), 0]]


@pytest.mark.parametrize(
    ("date", "price", "note"), [("soon", 30, "cannot be read"), ("02/03/2099", 20, "as 03 February")]
)
def test_a_doubtful_date_is_named_with_its_line(load, date, price, note):
    assert offers(load(f"title,price,sale price,sale end,stock\nKettle,30,20,{date},"))[0].startswith(f"Kettle {price}")
    assert "line 2" in load.report.notes[0] and note in load.report.notes[0]


@pytest.mark.parametrize(
    ("cell", "price"),
    [("$.50", 0.5), ("£.05", 0.05), ("Rs.75", 75), ("?120.50", 120.5), ("RM 12.90", 12.9), ("250 Kč", 250)],
)
def test_a_price_beside_its_sign(load, cell, price):
    assert offers(load(f"title,price\nA,{cell}")) == [f"A {price}"]


@pytest.mark.parametrize("end", ["", ","])
@pytest.mark.parametrize("last", ["", "note"])
def test_a_row_that_a_comma_has_shifted_is_reported(load, end, last):
    extra = ",note" * bool(last)
    rows = [
        f"title,color,rating,price{extra}",
        *(f"{own},4.5,$9{',' * bool(last)}" for own in ("A,red", "B,red, blue", "C,tan", "D,tan")),
    ]
    products = load("\n".join(row + end for row in rows))

    assert list(products) == ["A", "C", "D"] and [skip.line for skip in load.report.skipped] == [3]


def test_a_quote_that_swallows_rows_is_refused_and_a_description_of_several_lines_is_not(load):
    with pytest.raises(ShelftalkError, match="line 2: a quote mark"):
        load('title,price,stock\n"Bench,9,1\nShelf 12",4,2\nMug,5,5')

    assert list(load('title,description,price\nBench,"Oak, oiled.\nSeats two, or three.",9')) == ["Bench"]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Kadın elbise", "cp1254"), ("Krzesło dębowe", "cp1250"), ("Стул дубовый", "cp1251"), ("Café crème", "cp1252")],
)
def test_an_encoding_is_detected_and_named(load, title, encoding):
    assert list(load(f"title,price\n{title},20\n".encode(encoding))) == [title]
    assert load.report.encodings["export"].endswith(encoding[2:])


def test_an_encoding_can_be_set_and_is_not_remembered(load):
    assert list(load("title,price\nÅ,20\n".encode("cp850"), encoding="cp850")) == ["Å"]
    assert list(load("title,price\nÅ,20\n")) == ["Å"]
    with pytest.raises(ShelftalkError, match="not an encoding"):
        load("title,price\nA,20\n", encoding="klingon")


def test_figures_are_read_as_their_column_and_their_file_show(talk):
    rows = "".join(
        f"Pan {n};{n},50;{'1,250' if n == 1 else 3};{'9 GHz' if n == 2 else 4 + n % 2}\n" for n in range(1, 21)
    )
    chat = talk(f"title;price;weight (kg);rating\n{rows}")

    assert chat.say("under 2 kg").total == 1
    assert Chat(chat.assistant).say("at least 5 stars").total == 10


PRIVATE = """id,sku,title,price,Color,Unit Cost,COGS,profitMargin,Markup %,Supplier,Supplier Notes,Einkaufspreis,Shelf code
k,k1,Kettle,20,Red,7771,7772,7773,7774,Zanzibar Ltd,leaks sometimes,7775,Q7776
k,k2,Kettle,20,Blue,7781,7782,7783,7784,Zanzibar Ltd,leaks sometimes,7785,Q7776
"""


def test_private_columns_reach_no_card_search_or_prompt(talk, load, tmp_path):
    chat = talk(PRIVATE, hide=["shelf code"])
    turns = [chat.say("a kettle"), chat.say("tell me about the first one"), chat.lead("hm", [SEARCH])]
    seen = f"{[(own.reply, own.products) for own in turns]} {chat.told} {list(export_catalog(tmp_path / 'store'))}"

    assert not any(word in seen for word in ("7771", "7782", "7773", "7774", "7775", "7776", "Zanzibar", "leaks"))
    assert {"COGS", "Supplier", "Supplier Notes"} <= set(load.report.held_back)
    assert [own.name for own in load.report.attributes] == ["Color"]


def test_the_merchant_may_show_or_hide_any_column_and_that_is_remembered(load, tmp_path):
    load(PRIVATE, show=["Supplier Notes"], hide=["Shelf code"])
    assert list(load(PRIVATE)["Kettle"]["attributes"]) == ["Supplier Notes"]
    assert list(load(PRIVATE, show=["Shelf code"], hide=["Supplier Notes"])["Kettle"]["attributes"]) == ["Shelf code"]
    assert load("sku,stock\nk1,4", merge=True, hide=["Shelf code"])["Kettle"]["attributes"] == {}


def test_the_doctor_names_a_private_column_that_a_store_already_has(load, tmp_path):
    load('{"id": "a", "title": "A", "attributes": {"COGS": "3"}, "variants": [{"id": "a", "price": 5, "options": {}}]}')

    assert "Shoppers can see COGS" in next(own.text for own in examine(tmp_path / "store") if own.subject == "Columns")


@pytest.mark.parametrize(
    ("header", "is_shown"),
    [*((own, False) for own in ("unitCost", "GP%", "Kostprijs", "Leverantör", "Alış Fiyatı", "Internal ref"))]
    + [(own, True) for own in ("Staff pick", "Annual energy use", "Internal memory", "Print margin", "Costume type")],
)
def test_what_looks_private(load, header, is_shown):
    assert bool(load(f"title,price,{header}\nMug,5,x")["Mug"]["attributes"]) == is_shown


def test_a_woocommerce_export_that_cannot_be_understood_is_not_read_as_a_table(load):
    with pytest.raises(ShelftalkError, match="Export all columns"):
        load("ID,Typ,Namn,Publicerad,Reapris,Pris\n1,simple,Utkast,-1,,20")
