"""The practice site's name. Nobody can register it, and the filter never looks it up, so no other site can have it."""

from footwork.policy.hosts import Endpoint

PRACTICE_HOST = "practice-site.example"
PRACTICE_SITE = f"http://{PRACTICE_HOST}"
PRACTICE_ENDPOINT = Endpoint(PRACTICE_HOST, 80)
