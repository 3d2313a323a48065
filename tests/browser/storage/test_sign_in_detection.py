"""Telling a sign-in, a code and a CAPTCHA from pages that only look like one."""

from footwork.actions.sign_in_detection import page_need
from footwork.core.events import PageNeed
from tests.support.passwords import SIGN_IN

ARTICLE = f"<main style='margin-top: 150px'><h1>Tents</h1><p>{'A tent keeps the rain off. ' * 12}</main>"
NOT_A_ROBOT = "<label><input type=checkbox {}> I'm not a robot</label>"
PAGES = {
    SIGN_IN: "sign_in",
    "<label>Kennwort <input type=password></label>": "sign_in",
    "<h1>Sign in</h1><label>Email or phone <input></label><button>Next</button>": "sign_in",
    "<h1>Willkommen</h1><label>Kennung <input autocomplete=username></label>": "sign_in",
    SIGN_IN + NOT_A_ROBOT.format(""): "sign_in",
    "<h1>Sign in</h1><label>Verification code <input></label>": "code",
    "<label>One-time password <input type=password></label>": "code",
    "<label>Zahl <input autocomplete=one-time-code></label>": "code",
    "<p>We sent a code to your phone.</p>" + "<input size=1 maxlength=1>" * 6: "code",
    NOT_A_ROBOT.format(""): "captcha",
    "<h1>Verify you are human</h1>": "captcha",
    "<label>CAPTCHA <input></label>": "captcha",
    NOT_A_ROBOT.format("checked"): None,
    "<h1>Contact</h1><label>Email <input></label><p>This site is protected by reCAPTCHA.": None,
    "<label>Card number <input></label><label>Security code <input type=password></label>": None,
    "<label>Karte <input autocomplete=cc-number></label><label>CVV <input type=password></label>": None,
    "<p>We sent you a code for 10% off.</p><label>Promo code <input></label>": None,
    f"<header><input aria-label=User><input aria-label=Password type=password></header>{ARTICLE}": None,
    "<a href=/in>Sign in</a><h1>Newsletter</h1><label>Email <input></label>": None,
}


async def test_what_each_page_wants(surfer):
    found = {}
    for body in PAGES:
        await surfer.open(body)
        need = page_need(surfer.session)
        found[body] = need and need.kind
    assert found == PAGES


async def test_a_sign_in_in_a_frame_names_the_site_of_the_frame(surfer, other_site):
    await surfer.open(f"<iframe title='Your bank' src={other_site.page('/', SIGN_IN)} width=700></iframe>")
    assert page_need(surfer.session) == PageNeed(kind="sign_in", origin=other_site.url)
