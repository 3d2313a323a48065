from footwork.models.scripted import say
from footwork.store.notification_targets import StoredTargets, Target
from tests.support.moves import ask, until

HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


async def test_a_hidden_tab_is_away_and_the_link_leads_to_its_chat(app, visit, model, hook):
    stored = StoredTargets(app.home)
    stored.put(Target(number=1, url=hook.hook, label="", on=["waits"], with_content=False))
    try:
        chat = await visit(app)
        model.answer_with(say("I must ask."), ask("Which colour?"))
        await chat.send("Buy a kettle")
        await chat.page.get_by_text("Which colour?").first.wait_for()
        await chat.page.wait_for_url("**/thread/*")
        assert chat.page.url.rpartition("/")[2] in str(stored.record().looking)
        assert not hook.received

        await chat.page.evaluate(HIDE)
        await until(hook.messages)

        assert hook.messages()[0]["message"] == f"A chore is waiting for your answer.\n{chat.page.url}"
    finally:
        stored.erase()
