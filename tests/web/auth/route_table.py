"""Every route and socket event, and how to aim it at one user's things. A new one must be entered here.

A key is the route as the server lists it. Its value fills in the address and the request from `it`, which holds
either the owner's things or things that are not there. The owner sends the `own` ones last, in this order.
"""

from dataclasses import dataclass, field

from tests.support.accounts import NOT_TODAY

MARK = "Marmalade"
"""Is in everything that the owner has."""
ROUTINE = "name: {}\nsteps:\n- {{do: open, value: 'http://127.0.0.1:9/'}}\n- {{do: click, role: button, label: {}}}\n"

OPEN = {
    "GET /health",
    "GET /api/v1/docs",
    "GET /api/v1/openapi.json",
    "POST /sign-in",
    "GET /invitation",
    "POST /invitation",
    "POST /invitation/about",
    "GET /auth/oauth/{provider}",
    "GET /auth/oauth/{provider}/callback",
    "POST /auth/oauth/azure-ad-hybrid/callback",
}
EVENTS = {"connect", "connection_successful", "client_message", "window_message", "clear_session", "disconnect"}
UNUSED_EVENTS = ["stop", "edit_message", "message_favorite", "fetch_favorites", "chat_settings_change"]
UNUSED_EVENTS += ["chat_settings_edit", "audio_start", "audio_chunk", "audio_end"]
ADMIN_PAGES = ["accounts", "hosts", "spend", "spend/csv", "approvals", "approvals/csv"]
ADMIN_STEPS = [f"accounts/{each}" for each in ("invite", "withdraw", "reset", "role", "remove", "restore", "erase")]
ADMIN_STEPS += ["spend/budget", "spend/price", "health"]


@dataclass
class Probe:
    url: str = ""
    request: dict = field(default_factory=dict)
    own: bool = False
    """It works for the owner."""
    shows: bool = False
    """It shows the owner the mark."""


def common(url="", **request):
    """About nothing that belongs to a user, or else only about the one who asks."""
    return Probe(url, request)


def reads(url="", **request):
    return Probe(url, request, own=True, shows=True)


def uses(url="", **request):
    return Probe(url, request, own=True)


def api_table(it):
    """The HTTP API, which takes its own tokens and no sign-in."""
    run = f"/api/v1/runs/{it.run}"
    return {
        "GET /api/v1/routines": uses(),
        "GET /api/v1/teams": reads(),
        "GET /api/v1/runs/{run:uuid}": reads(run),
        "GET /api/v1/runs/{run:uuid}/events": reads(f"{run}/events"),
        "GET /api/v1/runs/{run:uuid}/files/{name:path}": common(f"{run}/files/notes.txt"),
        "GET /api/v1/runs/{run:uuid}/screenshots/{name}": uses(f"{run}/screenshots/{it.picture}"),
        "POST /api/v1/runs": common(json={"routine": it.routine}),
        "POST /api/v1/runs/{run:uuid}/cards/{card}": common(f"{run}/cards/{it.question}", json={"approve": True}),
        "POST /api/v1/runs/{run:uuid}/questions/{question}": common(
            f"/api/v1/runs/{it.waiting}/questions/{it.question}", json={"text": "The big one"}
        ),
        "POST /api/v1/runs/{run:uuid}/stop": common(f"/api/v1/runs/{it.waiting}/stop"),
    }


def table(it):
    chat, schedule = f"/footwork/chats/{it.chat}", {"id": it.schedule}
    site, routine, team = {"chat": it.chat, "origin": it.site}, {"name": it.routine}, {"name": it.team}
    plan = {"when": NOT_TODAY, "routine": it.routine}
    return {
        "GET /{full_path:path}": common(f"/thread/{it.chat}"),
        "GET /public/{filename:path}": common("/public/..%2F..%2Flaunch-token"),
        "GET /assets/{filename:path}": common("/assets/none.js"),
        "GET /avatars/{name}": common("/avatars/coder"),
        "GET /favicon": common(),
        "GET /logo": common(),
        "GET /login": common(),
        "GET /auth/config": common(),
        "GET /user": common(),
        "GET /account": common(),
        "POST /account/password": common(data={"name": "ann", "current": "wrong", "new": "three new words"}),
        "POST /account/first": common(data={"name": "eve", "password": "three new words"}),
        "POST /account/ways-in": uses(),
        "POST /footwork/own-spend": uses(),
        **{f"POST /footwork/admin/{page}": uses(json={}) for page in ADMIN_PAGES},
        **{f"POST /footwork/admin/{step}": common(json={"id": "", "admin": False}) for step in ADMIN_STEPS},
        "POST /sign-out": common(),
        "POST /set-session-cookie": common(json={"session_id": it.session}),
        "GET /project/translations": common(),
        "GET /project/settings": reads(headers={"referer": f"/thread/{it.chat}"}),
        "POST /project/threads": reads(json={"pagination": {"first": 9}, "filter": {"userId": "user-"}}),
        "GET /project/thread/{thread_id}": reads(f"/project/thread/{it.chat}"),
        "POST /project/file": uses(params={"session_id": it.session}, files={"file": ("a.txt", b"a")}),
        "Mount /ws/socket.io": uses("/ws/socket.io/", params={"EIO": 4, "sid": it.socket}, content='42["stop"]'),
        "WebSocketRoute /footwork/chats/{chat:uuid}/live": uses(f"{chat}/live"),
        "POST /footwork/record": common(json={"chat": it.chat}),
        "GET /footwork/chats/{chat:uuid}/screenshots/{name}": uses(f"{chat}/screenshots/{it.picture}"),
        "GET /footwork/chats/{chat:uuid}/files/{name:path}": reads(f"{chat}/files/notes.txt"),
        "GET /footwork/runs/{run:uuid}/share": reads(f"/footwork/runs/{it.run}/share"),
        "GET /footwork/providers": common(),
        "POST /footwork/models": common(json={}),
        "POST /footwork/model": common(json={}),
        "GET /footwork/model": common(),
        "POST /footwork/logins": reads(json={"chat": it.chat}),
        "POST /footwork/logins/answer": common(json=site | {"question": it.question, "password": "guess"}),
        "POST /footwork/logins/stay": uses(json=site),
        "POST /footwork/logins/stay-tick": uses(json=site | {"question": it.question, "stay": False}),
        "POST /footwork/logins/authenticator": uses(json={"login": site["origin"], "authenticator": "A" * 16}),
        "POST /footwork/logins/forget": uses(json={"chat": it.chat, "everything": True}),
        **{
            f"POST /footwork/own-browser{step}": common(json={"chat": it.chat, "question": it.question})
            for step in ("", "/open", "/close", "/keep", "/copy", "/cancel", "/show")
        },
        "POST /footwork/memories": reads(),
        "POST /footwork/memories/{id:int}/delete": uses(f"/footwork/memories/{it.memory}/delete"),
        "POST /footwork/rules": reads(),
        "POST /footwork/rules/{id:int}/delete": uses(f"/footwork/rules/{it.rule}/delete"),
        "POST /footwork/search": common(),
        "POST /footwork/search/save": common(json={}),
        "POST /footwork/search/remove": common(),
        "POST /footwork/schedules/list": reads(json={}),
        "POST /footwork/schedules/preview": uses(json=plan),
        "POST /footwork/schedules/add": uses(json=plan),
        "POST /footwork/schedules/news": uses(json=schedule | {"chat": it.chat}),
        "POST /footwork/schedules/resume": uses(json=schedule),
        "POST /footwork/schedules/pause": uses(json=schedule),
        "POST /footwork/schedules/writes": uses(json=schedule | {"approved": True}),
        "POST /footwork/schedules/change": uses(json=schedule),
        "POST /footwork/schedules/try": common(json=schedule),
        "POST /footwork/schedules/delete": uses(json=schedule),
        "POST /footwork/editor/list": reads(json={}),
        "POST /footwork/editor/open": reads(json=team),
        "POST /footwork/editor/models": common(),
        "POST /footwork/editor/import": common(content="{}"),
        "POST /footwork/editor/export": common(json=team),
        "POST /footwork/editor/save": common(json=team | {"version": "1", "team": {"title": "Mine"}}),
        "POST /footwork/editor/share": reads(json=team),
        "POST /footwork/editor/unshare": common(json=team),
        "POST /footwork/editor/delete": uses(json=team),
        "POST /footwork/rows/start": common(params={"routine": it.routine, "chat": it.chat, "name": "a.csv"}),
        "POST /footwork/routines/list": reads(json={}),
        "POST /footwork/routines/open": reads(json=routine),
        "POST /footwork/routines/form": reads(json=routine | {"chat": it.chat}),
        "POST /footwork/routines/schedules": uses(json=routine),
        **{
            f"POST /footwork/routines/{step}": common(json=routine | {"chat": it.chat, "step": 1})
            for step in ("edit", "go-to-step", "page", "point")
        },
        "POST /footwork/routines/preview": reads(json={"run": it.run}),
        "POST /footwork/routines/save": uses(json={"run": it.run, "name": "Saved"}),
        "POST /footwork/routines/update": common(json={"run": it.run}),
        "POST /footwork/routines/run": common(json=routine | {"chat": it.chat}),
        "POST /footwork/routines/share": reads(json=routine),
        "POST /footwork/routines/unshare": common(json=routine),
        "POST /footwork/routines/copy": common(json=routine),
        "POST /footwork/routines/delete": uses(json=routine),
        "POST /footwork/routines/write": uses(json=routine | {"text": ROUTINE.format(it.routine, "Mine")}),
        "PUT /project/thread": uses(json={"threadId": it.chat, "name": "Mine"}),
        "DELETE /project/thread": uses(json={"threadId": it.chat}),
    }
