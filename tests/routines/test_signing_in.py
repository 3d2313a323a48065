from footwork.policy.logins import Login
from tests.support.site import Reply

PASSWORD = "quince-Orchard-88"


def two_page_sign_in(site):
    def home(request):
        return Reply("<dl><dt>Balance<dd>£41.20</dl>" if "in=1" in request.cookies else "<a href=/who>Sign in</a>")

    def check(request):
        if PASSWORD.encode() in request.body:
            return Reply("", 303, {"Location": "/", "Set-Cookie": "in=1"})
        return Reply(f"<p class=error>That is the wrong password</p>{secret}")

    secret = "<form method=post action=/check><label>Password <input type=password name=p></label><button>Go</button>"
    site.add("/", lambda request: Reply(f"<meta charset=utf-8>{home(request).body}"))
    site.page("/who", "<h1>Sign in</h1><form action=/secret><label>Email <input name=u></label><button>Next</button>")
    site.page("/secret", secret)
    site.add("/check", check)


async def test_a_sign_in_over_two_pages_is_one_step_that_is_skipped_once_signed_in(teacher, site):
    two_page_sign_in(site)
    login = Login(site.url, "ada@example.org", PASSWORD)
    teacher.surfer.session.oversight.keychain.saved.append(login)
    await teacher.surfer.do("navigate", url=site.url)
    await teacher.click("Sign in")
    await teacher.type("Email", "{{username}}")
    await teacher.click("Next")
    await teacher.type("Password", PASSWORD)
    await teacher.click("Go")
    routine = teacher.routine("Your balance is £41.20.")
    assert [step.do for step in routine.steps] == ["open", "sign_in", "read"]
    assert PASSWORD not in teacher.file.read_text("utf-8") + "".join(each.model_dump_json() for each in teacher.events)

    site.received.clear()
    replayer = teacher.replayer(quiet=True)
    keychain = teacher.person.oversight.keychain
    assert "save a login" in (await replayer.replay(routine, {})).problem
    keychain.saved = [Login(site.url, login.username, "not-the-Right-one")]
    refused = await replayer.replay(routine, {})
    assert (refused.status, refused.sent) == ("failed", False)
    assert "That is the wrong password" in refused.problem
    keychain.saved = [login]
    for _ in range(2):
        replayed = await replayer.replay(routine, {})
        assert (replayed.status, replayed.outputs, replayed.sent) == ("done", {"Balance": "£41.20"}, False), replayed
    assert len(site.requests_to("/check")) == 2
