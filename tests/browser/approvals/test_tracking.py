"""Tracking, consent and bot checks raise no card and cost no model call after a link, a tab or a search.

The shapes follow what these services' scripts commonly send. {other} is another site, served by the test itself.
"""

import json

import pytest

from tests.browser.approvals.flows import other_origin
from tests.support.site import Reply

BEACON = "navigator.sendBeacon({0}, {1})"
KEEPALIVE = "fetch({0}, {{method: 'POST', body: {1}, keepalive: true}})"
FETCH = "fetch({0}, {{method: 'POST', body: {1}}})"
NO_CORS = "fetch({0}, {{method: 'POST', body: {1}, mode: 'no-cors'}})"
XHR = "{{ const x = new XMLHttpRequest(); x.open('POST', {0}); x.send({1}) }}"
PIXEL = "new Image().src = {0} + {1}"
TRACKING = {
    "Google Analytics 4": (KEEPALIVE, "{other}/g/collect?v=2&en=click", ""),
    "Google Analytics, first-party": (BEACON, "/g/collect?v=2&en=add_to_cart", ""),
    "Universal Analytics": (XHR, "{other}/j/collect?v=1&t=event", ""),
    "Google Ads": (KEEPALIVE, "{other}/pagead/form-data/123?gtm=45", ""),
    "Adobe Analytics": (BEACON, "/b/ss/shop/1/s12", "AQB=1&pe=lnk_o"),
    "Adobe Edge": (FETCH, "{other}/ee/v1/interact?configId=a", {"events": [{"xdm": {}}]}),
    "Meta": (BEACON, "{other}/tr/", "id=1&ev=SubscribedButtonClick"),
    "TikTok": (BEACON, "{other}/api/v2/pixel", {"event": "Click"}),
    "LinkedIn": (KEEPALIVE, "{other}/wa/", "H4sIAAAA"),
    "Segment": (FETCH, "{other}/v1/t", {"event": "Link Clicked", "type": "track"}),
    "Mixpanel": (XHR, "{other}/track/?verbose=1", "data=eyJldmVudCI6"),
    "Amplitude": (FETCH, "{other}/2/httpapi", {"api_key": "a", "events": [{"event_type": "click"}]}),
    "PostHog": (KEEPALIVE, "{other}/i/v0/e/?ip=1", {"event": "$autocapture"}),
    "Plausible": (XHR, "/api/event", {"n": "pageview", "u": "/", "d": "shop"}),
    "Umami": (KEEPALIVE, "/api/send", {"type": "event", "payload": {"url": "/"}}),
    "Matomo": (BEACON, "/matomo.php?idsite=1&rec=1&e_c=tab", ""),
    "Snowplow": (XHR, "{other}/com.snowplowanalytics.snowplow/tp2", {"schema": "iglu", "data": [{"e": "ue"}]}),
    "Clarity": (XHR, "{other}/collect", {"e": ["0.7", 1]}),
    "Cloudflare Insights": (XHR, "/cdn-cgi/rum?", {"memory": {}, "eventType": 1}),
    "Vercel": (KEEPALIVE, "/_vercel/insights/view", {"o": "/", "sv": "0.1"}),
    "Sentry": (FETCH, "{other}/api/7/envelope/?sentry_key=a", '{"sent_at": 1}\n{"type": "session"}'),
    "Datadog": (KEEPALIVE, "{other}/api/v2/rum?ddsource=browser", '{"type": "action"}'),
    "New Relic": (XHR, "{other}/events/1/abc?a=1", "bel.7;1,2"),
    "Shopify": (BEACON, "/.well-known/shopify/monorail/unstable/produce_batch", {"events": []}),
    "Optimizely": (XHR, "{other}/v1/events", {"visitors": [{"snapshots": []}]}),
    "Hotjar": (FETCH, "{other}/?site_id=1&gzip=1", {"site_id": 1, "messages": []}),
    "Bing": (PIXEL, "{other}/action/0?ti=1&evt=custom", ""),
    "Criteo": (NO_CORS, "{other}/cdb?profileId=207", {"slots": []}),
}
CHECKS = {
    "OneTrust": (XHR, "{other}/request/v1/consentreceipts", {"identifier": "a", "purposes": []}),
    "Cookiebot": (FETCH, "{other}/logconsent.ashx?nocache=1", ""),
    "Sourcepoint": (FETCH, "{other}/wrapper/v2/pv-data?env=prod", {"gdpr": {"applies": True}}),
    "Usercentrics": (FETCH, "{other}/consent/uw/3", {"consents": []}),
    "TrustArc": (XHR, "{other}/bannermsg?behavior=implied", ""),
    "a site's own consent": (FETCH, "/api/consent", {"necessary": True}),
    "reCAPTCHA": (XHR, "{other}/recaptcha/api2/reload?k=a", "\u0001\u0002"),
    "hCaptcha": (XHR, "{other}/checksiteconfig?v=1&sitekey=a", ""),
    "Cloudflare's challenge": (XHR, "/cdn-cgi/challenge-platform/h/b/jsd/r/0.12:17:abc/8f", "v_8f=AbC"),
    "Turnstile": (XHR, "{other}/cdn-cgi/challenge-platform/h/b/flow/ov1/12:17/8f", "x$Yz"),
    "Akamai": (XHR, "/Xy3k/9Qm/aB/Lp0w", {"sensor_data": "3;0;1"}),
    "PerimeterX": (XHR, "{other}/api/v2/collector", "payload=aUkQ&appId=PX1&seq=0"),
    "DataDome": (XHR, "{other}/js/", "jsData=%7B%7D&ddk=A1"),
    "Imperva": (FETCH, "/Macbeth-shall-sleep?d=shop", {"solution": {"interrogation": "a"}}),
    "Kasada": (XHR, "/149e9513-01fa-4fb0-aad4-566afd725d1b/2d206a39/tl", "\u0000\u0002"),
}
PAGES = {
    "link": ("<a href=/next onclick=send()>Kettles</a>", [("click", "Kettles")]),
    "tab": ("<button role=tab onclick=send()>Reviews</button>", [("click", "Reviews")]),
    "search": (
        "<form action=/next onsubmit=send()><input type=search name=q aria-label=Search></form>",
        [("type", "Search"), ("press", "Enter")],
    ),
}


@pytest.mark.parametrize("way", PAGES)
async def test_no_card_and_no_judge(row, way):
    shapes, (page, steps), other = TRACKING | CHECKS, PAGES[way], other_origin(row.site)
    assert len(shapes) >= 40
    calls = [
        how.format(json.dumps(to.format(other=other)), json.dumps(body if isinstance(body, str) else json.dumps(body)))
        for how, to, body in shapes.values()
    ]
    script = f"<script>function send() {{ {'; '.join(calls)} }}</script>"
    # The next page sends it all again as it loads.
    row.site.add("/next", Reply(f"{script}<script>send()</script>Kettles", delay=0.1))
    judged = row.person.has_judge("change")
    await row.open(script + page)
    for tool, name in steps:
        arguments = {"key": name} if tool == "press" else {"ref": row.ref(name)}
        await row.do(tool, **arguments, **({"text": "kettle"} if tool == "type" else {}))
    assert ([card.details for card in row.person.asked], judged) == ([], [])

    def arrived(to):
        return any(to.format(other="").rstrip("?") in each.path for each in row.site.received)

    assert [name for name, (_, to, _) in CHECKS.items() if not arrived(to)] == []
    assert [name for name, (how, to, _) in TRACKING.items() if how in (BEACON, KEEPALIVE) and arrived(to)] == []


async def test_a_beacon_that_was_dropped_after_a_button_is_told_to_the_model(row):
    await row.open("<button onclick=\"navigator.sendBeacon('/w', 'id=7')\">Heart</button>")
    assert "dropped" in (await row.click("Heart")).result
    assert (row.person.asked, row.site.requests_to("/w")) == ([], [])
