"""The shop's pages: the list, a product, the basket and a pretend order."""

import secrets

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from footwork.demo.site.catalog import CATEGORIES, PRODUCTS, SORTS, Product, find_products
from footwork.demo.site.pages import (
    VISITOR_COOKIE,
    Order,
    OrderLine,
    basket_of,
    new_reference,
    number_up_to,
    read_form,
    records_of,
    render,
)


async def list_products(request: Request) -> Response:
    search, category, sort = (request.query_params.get(name, "") for name in ("search", "category", "sort"))
    in_stock_only = "in_stock" in request.query_params
    return render(
        request,
        "shop.html",
        products=find_products(search, category, sort, in_stock_only=in_stock_only),
        categories=CATEGORIES,
        sorts=SORTS,
        search=search,
        category=category,
        sort=sort,
        in_stock_only=in_stock_only,
    )


async def show_product(request: Request) -> Response:
    return render(request, "product.html", product=_product_of(request), error=None)


async def add_to_basket(request: Request) -> Response:
    product, basket = _product_of(request), basket_of(request)
    held = basket.get(product.slug, 0)
    available = product.stock - held
    quantity = number_up_to(available, (await read_form(request)).get("quantity", ""))
    if quantity is None:
        error = f"Enter a quantity from 1 to {available}." if available else "There are no more of these in stock."
        return render(request, "product.html", status=422, product=product, error=error)
    visitor = request.cookies.get(VISITOR_COOKIE) or secrets.token_hex(8)
    records_of(request).baskets[visitor] = basket | {product.slug: held + quantity}
    response = RedirectResponse("/basket", 303)
    response.set_cookie(VISITOR_COOKIE, visitor, httponly=True)
    return response


async def show_basket(request: Request) -> Response:
    items = [(PRODUCTS[slug], quantity) for slug, quantity in basket_of(request).items()]
    total = sum(product.dollars * quantity for product, quantity in items)
    return render(request, "basket.html", items=items, total=total)


async def remove_from_basket(request: Request) -> Response:
    basket_of(request).pop(_product_of(request).slug, None)
    return RedirectResponse("/basket", 303)


async def place_order(request: Request) -> Response:
    basket = basket_of(request)
    if not basket:
        return RedirectResponse("/basket", 303)
    # Stock is left as it is, so that a demo goes the same way every time.
    lines = (OrderLine(PRODUCTS[slug].name, count, PRODUCTS[slug].dollars * count) for slug, count in basket.items())
    order = Order(new_reference("ORDER"), tuple(lines))
    records_of(request).orders.append(order)
    basket.clear()
    return RedirectResponse(f"/orders/{order.reference}", 303)


async def show_order(request: Request) -> Response:
    for order in records_of(request).orders:
        if order.reference == request.path_params["reference"]:
            return render(request, "ordered.html", order=order)
    raise HTTPException(404)


def _product_of(request: Request) -> Product:
    if product := PRODUCTS.get(request.path_params["slug"]):
        return product
    raise HTTPException(404)


ROUTES = [
    Route("/shop", list_products),
    Route("/shop/{slug}", show_product),
    Route("/shop/{slug}", add_to_basket, methods=["POST"]),
    Route("/basket", show_basket),
    Route("/basket/remove/{slug}", remove_from_basket, methods=["POST"]),
    Route("/orders", place_order, methods=["POST"]),
    Route("/orders/{reference}", show_order),
]
