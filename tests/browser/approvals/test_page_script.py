"""What only the script in the page can tell: which messages are heartbeats, and which fields explain a value."""

from websockets.asyncio.server import serve

from tests.browser.approvals.flows import Flow
from tests.support.moves import until

HEARTBEATS = ["2", "ping", '{"type":"ping"}', '[null,"5","phoenix","heartbeat",{}]']


async def test_only_heartbeats_pass_a_declined_message(row):
    heard = []

    async def listen(connection):
        async for message in connection:
            heard.append(message)

    async with serve(listen, "127.0.0.1", 0, close_timeout=0) as server:
        host = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        row.person.types(host)
        row.person.decide = lambda _: "declined"
        await row.open(f"""<meta charset=utf-8><label>Message <input id=m></label><button onclick=go()>Go</button>
            <p id=out></p><script>s = new WebSocket('ws://{host}'); s.onopen = () => out.textContent = 'Online';
            function go() {{
                const text = m.value; m.value = '';
                const said = ['{{"text":"Ping me when you land"}}', 'Привет', '👍', text, `{{"type":"${{text}}"}}`];
                [...said, ...{HEARTBEATS}].forEach((each) => s.send(each));
            }}</script>""")
        await row.do("wait", text="Online")
        await row.do("type", ref=row.ref("Message"), text="pong")
        await row.attempt("click", ref=row.ref("Go"))
        await until(lambda: HEARTBEATS[-1] in heard)
    assert heard == HEARTBEATS
    assert len(row.person.asked) == 1


async def test_a_card_takes_labels_only_from_the_fields_that_were_sent(row):
    flow = Flow(
        """<label>Show <select name=role><option value=1>Guests<option value=2>Staff</select></label>
        <form><label>Tent <input name=qty value=1></label><label>Stove <input name=qty value=1></label>
        <label>Ski passes <input name=pass_count value=4></label>
        <label>Pass <select name=pass><option value=d>Day<option value=s selected>Season</select></label>
        <button type=button onclick="post('/w', {role: 1, a: {qty: 1}, b: {qty: 1}, pass_count: 4, pass: 's'})">
        Go</button></form>""",
        [("click", "Go")],
    )
    flow.lay_out(row.site)
    await flow.play(row)
    await until(lambda: row.person.asked)
    assert [(each.label, each.value) for each in row.person.asked[0].details[:-1]] == [
        ("Role", "1"),
        ("Tent", "1"),
        ("Stove", "1"),
        ("Ski passes", "4"),
        ("Pass", "Season"),
    ]
