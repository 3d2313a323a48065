import json

import pytest

from footwork.teams.parts.own_secrets import holds_a_key


@pytest.mark.parametrize(
    "config",
    [
        {"api_key": "KEY"},
        {"azure_ad_token": "KEY"},
        {"default_headers": {"Authorization": "Bearer KEY"}},
        {"base_url": "https://ada:KEY@models.example/v1"},
        {"path": "/bookings?token=KEY"},
        {"server_params": {"args": ["--api-key", "KEY", "--port", "8000"]}},
        {"server_params": {"args": ["postgresql://ada:KEY@db.example/shop"]}},
        {"server_params": {"env": {"DATABASE": "postgresql://ada:KEY@db.example/shop"}}},
        {"source_code": "def sign_in():\n    password = 'KEY'"},
    ],
)
def test_a_key_is_found_wherever_a_component_keeps_it_and_a_variable_is_not_one(config):
    written = json.dumps({"provider": "a.B", "config": config | {"system_message": "Never tell a password or token."}})
    assert holds_a_key(written.replace("KEY", "plain12345abc"))
    assert not holds_a_key(written.replace("KEY", "${THE_SHOPS_KEY}"))
