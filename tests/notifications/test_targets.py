import asyncio
import os
import re
import shlex
import socket
from contextlib import closing
from ipaddress import ip_address

import pytest
from typer.testing import CliRunner

from footwork.cli.main import app as command
from footwork.core.errors import FootworkError
from footwork.notifications.targets import Targets
from footwork.store.backup import back_up
from footwork.store.chats import Store
from footwork.store.notification_targets import StoredTargets, Target
from footwork.store.restore import restore
from footwork.store.version_check import PAIRING
from tests.support.manual import reference_page
from tests.support.site import Reply, serve


def footwork(*arguments):
    return asyncio.to_thread(CliRunner().invoke, command, ["notify", *arguments])


async def test_the_manuals_example_and_where_its_secrets_go(hook, mail, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_HOME", str(home := tmp_path / "home"))
    example = re.search(r"```sh\n(.*?)```", reference_page("notifications"), re.DOTALL)[1]
    example = example.replace("https://hooks.example.com/footwork", f"{hook.hook}?key=k3y")
    example = re.sub(r"mailtos://[^\"]+", mail.url, example)

    results = [await footwork(*shlex.split(line)[2:]) for line in example.splitlines()]

    assert [each.exit_code for each in results] == [0] * 5, [each.output or each.exception for each in results]
    assert [each["title"] for each in hook.messages()] == ["Footwork: a test"] == [mail.messages[0]["subject"]]
    assert hook.received[0].path.endswith("?key=k3y")
    assert (mail.recipients, mail.connections) == (["ada@example.com"], 1)
    assert f"1  Webhook at {hook.host}  (waits, fails, changes; link only)\n   Last sent" in results[3].output
    assert f"2  E-Mail at localhost:{mail.port}  (fails, changes; with content)" in results[3].output
    assert "s3cr3t" not in "".join(each.output for each in results)
    assert not [each for each in home.rglob("*") if each.is_file() and b"s3cr3t" in each.read_bytes()]

    hook.routes = dict.fromkeys(hook.routes, Reply(status=500))
    assert (await footwork("test")).exit_code == 1
    assert re.search(r"Last failed .*error=500", (await footwork("list")).output)
    for arguments, reason in [
        (["add", "example.com"], "A target is a URL"),
        (["add", hook.hook, "--on", "sometimes"], "choose from waits"),
        (["remove", "2"], "no target 2"),
        (["test", "7"], "no target 7"),
    ]:
        result = await footwork(*arguments)
        assert result.exit_code == 1
        assert reason in f"{result.exception} {result.output}"

    def carried_and_erased():
        back_up(home, tmp_path / "backup.zip", lambda: "a long passphrase")
        restore(tmp_path / "backup.zip", tmp_path / "new", lambda: "a long passphrase")
        with closing(Store(home)) as store:
            store.erase()

    await asyncio.to_thread(carried_and_erased)
    assert StoredTargets(tmp_path / "new").get(1).url == f"{hook.hook}?key=k3y"
    assert not StoredTargets(home).numbers()
    assert not (home / "notifications.json").exists()


@pytest.fixture
def member(tmp_path):
    """The targets of a user who is no admin."""
    with closing(Store(tmp_path / "home")) as store:
        store.users.add("ada", password_hash="none")
        yield store.of(store.users.add("bob", password_hash="none").id)


async def problems(*attempts):
    results = await asyncio.gather(*attempts, return_exceptions=True)
    assert all(isinstance(each, FootworkError) for each in results), results
    return list(map(str, results))


async def test_a_member_reaches_no_private_host_that_is_not_listed(member, hook, mail, monkeypatch):
    async def resolve(_name):
        return [ip_address("127.0.0.1")]

    monkeypatch.setattr("footwork.notifications.delivery.SystemResolver", lambda: resolve)
    monkeypatch.setenv("FOOTWORK_PRIVATE_HOSTS", hook.host)
    targets = Targets(member)
    with serve() as inner:
        onward = hook.add("/moved", Reply(status=307, headers={"Location": inner.add("/", Reply("ok"))}))
        by_option = f"mailto://example.com:{mail.port}?smtp=localhost&from=a@example.com&to=b@example.com"
        # As if they had been added while they were allowed.
        for number, url in enumerate([f"{onward.replace('http', 'json')}?optional=yes", by_option], 1):
            targets.stored.put(Target(number=number, url=url, label="", on=["fails"], with_content=False))

        refused = await problems(
            targets.test(1), targets.test(2), targets.add(inner.url.replace("127.0.0.1", "hooks.example.com"))
        )

        assert all("is a private host. An admin can allow it" in each for each in refused), refused
        assert (len(hook.received), inner.received, mail.connections) == (1, [], 0)
    assert [each.last_failure.problem for each in await targets.all()] == refused[:2]
    assert not await Targets(member.of("")).all()


async def test_a_member_uses_nothing_of_this_computer_but_its_network(member, hook, mail, tmp_path, monkeypatch):
    (template := tmp_path / "template.json").write_text("{}")
    # Stands in for the driver of a USB lamp.
    (tmp_path / "hid.py").write_text("def device(): raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", ".")]))
    monkeypatch.setenv("FOOTWORK_PRIVATE_HOSTS", hook.host)
    await asyncio.to_thread(member.rules.set_reachable, f"localhost:{mail.port}", allowed=True)
    targets = Targets(member)
    with socket.socket(type=socket.SOCK_DGRAM) as log:
        log.bind(("127.0.0.1", 0))
        refused = await problems(
            targets.add(f"workflow://{hook.host}/flow/s1gnature?template={template.as_posix()}"),
            targets.add(f"rsyslog://127.0.0.1:{log.getsockname()[1]}"),
            targets.add("blink1://"),
        )

    assert [each[:13] for each in refused] == ["Only an admin", "Only an admin", "That URL name"]
    assert not hook.received
    assert not await targets.all()
    targets.stored.put(Target(number=1, url=mail.url, label="", on=["fails"], with_content=False))
    await targets.test(1)
    assert mail.recipients == ["ada@example.com"]


async def test_a_wrong_mail_password_is_named_as_the_cause(member, mail):
    targets, url = Targets(member.of("")), mail.url.replace("://", "://ada:wr0ng@")
    targets.stored.put(Target(number=1, url=url, label="", on=["fails"], with_content=False))
    with pytest.raises(FootworkError, match="refused the user name or the password"):
        await targets.test(1)


def test_on_postgresql_a_members_key_is_where_other_computers_find_it(member, monkeypatch):
    monkeypatch.setattr("footwork.store.vault_keys._into_keyring", lambda *_: True)
    (member.own_folder.parents[1] / PAIRING).touch()
    Targets(member).stored.put(Target(number=1, url="json://host", label="", on=["fails"], with_content=False))
    assert (member.own_folder / "services.key").exists()
