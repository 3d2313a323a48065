"""What the shop sells, and how its list is searched and sorted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Product:
    slug: str
    """Names the product's page and its picture."""
    name: str
    category: str
    dollars: int
    stock: int
    summary: str
    specs: dict[str, str]


_PRODUCTS = (
    Product(
        slug="ridgeline-tent",
        name="Ridgeline Tent",
        category="Tents",
        dollars=189,
        stock=7,
        summary="A sturdy dome for two, with a porch for wet boots.",
        specs={"Sleeps": "2", "Weight": "2.1 kg", "Packed size": "46 × 16 cm", "Seasons": "3"},
    ),
    Product(
        slug="firefly-lantern",
        name="Firefly Lantern",
        category="Lanterns",
        dollars=19,
        stock=0,
        summary="A pocket-sized glow to hang above your pillow.",
        specs={"Brightness": "120 lumens", "Weight": "85 g", "Battery life": "14 hours", "Power": "USB-C"},
    ),
    Product(
        slug="rambler-backpack",
        name="Rambler Backpack",
        category="Trail gear",
        dollars=74,
        stock=15,
        summary="Room for lunch, a map and a change of weather.",
        specs={"Volume": "28 litres", "Weight": "820 g", "Pockets": "5", "Fabric": "Waxed canvas"},
    ),
    Product(
        slug="beacon-lantern",
        name="Beacon Lantern",
        category="Lanterns",
        dollars=58,
        stock=4,
        summary="Lights the whole camp, and charges your phone.",
        specs={"Brightness": "900 lumens", "Weight": "540 g", "Battery life": "60 hours", "Power": "USB-C"},
    ),
    Product(
        slug="waypoint-compass",
        name="Waypoint Compass",
        category="Trail gear",
        dollars=27,
        stock=22,
        summary="Brass-cased, steady, and never out of battery.",
        specs={"Diameter": "52 mm", "Weight": "64 g", "Graduation": "2 degrees", "Case": "Brass"},
    ),
    Product(
        slug="meadow-tent",
        name="Meadow Tent",
        category="Tents",
        dollars=129,
        stock=0,
        summary="The classic A-frame, for summer nights.",
        specs={"Sleeps": "2", "Weight": "2.6 kg", "Packed size": "52 × 18 cm", "Seasons": "2"},
    ),
    Product(
        slug="basecamp-tent",
        name="Basecamp Tent",
        category="Tents",
        dollars=329,
        stock=3,
        summary="A canvas bell for four, tall enough to stand in.",
        specs={"Sleeps": "4", "Weight": "9.4 kg", "Packed size": "78 × 28 cm", "Seasons": "4"},
    ),
    Product(
        slug="ember-lantern",
        name="Ember Lantern",
        category="Lanterns",
        dollars=34,
        stock=12,
        summary="Old-fashioned looks and a warm, dimmable light.",
        specs={"Brightness": "350 lumens", "Weight": "310 g", "Battery life": "40 hours", "Power": "3 AA batteries"},
    ),
    Product(
        slug="summit-flask",
        name="Summit Flask",
        category="Trail gear",
        dollars=29,
        stock=31,
        summary="Tea that is still hot when you reach the top.",
        specs={"Volume": "750 ml", "Weight": "390 g", "Keeps hot for": "18 hours", "Material": "Stainless steel"},
    ),
)
PRODUCTS = {product.slug: product for product in _PRODUCTS}
CATEGORIES = tuple(dict.fromkeys(product.category for product in _PRODUCTS))
SORTS = {"featured": "Featured", "price-low": "Price: low to high", "price-high": "Price: high to low"}


def find_products(search: str, category: str, sort: str, *, in_stock_only: bool) -> list[Product]:
    found = [
        product
        for product in _PRODUCTS
        if _mentions(product, search) and category in ("", product.category) and (product.stock or not in_stock_only)
    ]
    if sort in ("price-low", "price-high"):
        found.sort(key=lambda product: product.dollars, reverse=sort == "price-high")
    return found


def _mentions(product: Product, search: str) -> bool:
    text = f"{product.name} {product.category} {product.summary}".casefold()
    return all(word in text for word in search.casefold().split())
