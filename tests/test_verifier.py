import pytest
from verifier import measure

from shelftalk.testing import ScriptedModel


def test_the_verifier_meets_its_targets():
    figures = measure()
    (stopped, corrupted), (passed, true) = figures["corruptions stopped"], figures["true replies passed"]

    assert corrupted >= 300 and stopped >= 0.99 * corrupted
    assert true >= 100 and passed >= 0.95 * true


@pytest.mark.parametrize(
    ("message", "reply", "fault"),
    [
        ("32GB RAM under $800", "Here are some great choices.", "disclosure"),
        ("32GB RAM under $800", "None has 32 GB of RAM at that price, so these are the closest.", None),
        ("under $50", "These are lovely.", "disclosure"),
        ("under $50", "These are all over your budget, I'm afraid.", None),
        ("any Fujitsu?", "We have plenty of Fujitsu.", "disclosure"),
        ("no HP", "I'd go for the HP Pavilion.", "product"),
        ("Apple", "The sixteenth one is best. See example.com for more.", "form"),
        ("Apple", "I've added the first one to your cart.", "form"),
        ("Apple", 'Shopper: "Is there more?"', "form"),
        ("Apple", "You can return any of them.", "policy"),
        ("Apple", "They all have an OLED screen.", "specification"),
    ],
)
def test_a_reply_is_checked_before_the_shopper_sees_it(chat, message, reply, fault):
    turn = chat.assistant.send(message, chat.thread, model=ScriptedModel(write=[reply]))

    assert (reply in turn.reply) == (fault is None)
    assert (fault or "") in turn.usage.fallback_reasons.get("write", "")


def test_a_policy_is_quoted_and_never_reworded(sample):
    turn = sample.assistant.send("can I return things?", sample.thread, model=ScriptedModel(write=["Any time!"]))

    assert turn.reply.endswith(turn.sources[0].text)
    assert turn.usage.model_calls == 0


def test_a_superlative_for_the_whole_shop_is_checked(chat):
    model = ScriptedModel(write=["The most expensive laptop in the shop is the third one."])

    assert "write" in chat.assistant.send("the most expensive", chat.thread, model=model).usage.fallbacks
