"""What the form that sets up a model tells a person who has never done that."""

from footwork.models.providers import ANTHROPIC, AZURE, COMPATIBLE, GEMINI, OLLAMA, OPENAI, OPENROUTER

CHORE_CENTS = (17, 28)
"""The least and the most in the table of prices in docs/benchmarks.md."""

INTRODUCTION = (
    "Footwork does its thinking with an AI model, which you rent from a provider. "
    "The provider gives you an API key: a long password that lets Footwork use your account there."
)
CHOOSING = "Not sure? Keep to OpenAI, Anthropic or Google Gemini. They cost about the same, and you can change later."
COST = (
    f"You pay the provider for what you use. With the suggested model, expect about {CHORE_CENTS[0]} to "
    f"{CHORE_CENTS[1]} US cents for a chore of 30 steps, and less for a short one. Each answer shows its cost."
)

_STEPS = "Sign up there, {pay}, create a key, and paste it here."
_CREDIT = _STEPS.format(pay="add a few dollars of credit")
ADVICE = {
    OPENAI.id: f"{_CREDIT} A ChatGPT subscription does not include one.",
    ANTHROPIC.id: f"{_CREDIT} A Claude subscription does not include one.",
    GEMINI.id: "Sign in there with a Google account, create a key, and paste it here.",
    AZURE.id: "This is for offices that use Microsoft Azure. Whoever looks after it has the address and the key.",
    OPENROUTER.id: f"{_CREDIT} One key opens the models of many makers.",
    OLLAMA.id: (
        "Ollama is a free program that runs a model on your own computer, with no key. "
        "It needs a powerful computer, and small models get many chores wrong."
    ),
    COMPATIBLE.id: "This is for a server of your own, such as LM Studio. Whoever runs it has the address and any key.",
}
"""By the provider's id: how to get what the form asks for."""
