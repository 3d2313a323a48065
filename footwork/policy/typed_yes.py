"""Telling a message that only agrees. It approves nothing, so a wrong guess only leaves a card waiting."""

import re

_LONGEST = 60
_AGREES = (
    r"y+|ye+s+|yea?h?|yep|yup|aye|k+|ok(?:ay|ey)?|sure|fine|good|great|perfect|right|alright|correct|of course"
    r"|absolutely|definitely|certainly|lgtm|approved?|confirm(?:ed)?|accept(?:ed)?|agreed?|allow(?:ed)?|proceed"
    r"|continue|go(?: ahead| on| for it)?|carry on|do|send|submit|save|pay|buy|book|press|click|no problem|why not"
    r"|ja|jawohl|jep|genau|gerne?|passt|klar|einverstanden|genehmig(?:t|en)|in ordnung|mach (?:das|es)|weiter|akkoord"
    r"|oui|ouais|d accord|vas y|allez y|approuv(?:é|er?)|s[iíì]|vale|claro|dale|adelante|de acuerdo|apruebo|va bene"
    r"|certo|sim|pode|tak|ano|igen|evet|tamam|kyllä|joo|ya|да|так|ок|хорошо|давай|ναι|כן|نعم|हाँ|हां"
    r"|はい|いいよ|お願いします|好的?|是的?|可以|同意|确认|確認|批准|네|예|응|[👍👌✅✔🆗]"
)
_PADDING = (
    r"please|pls|thanks|thank you|i|you can|it|s|is|this|that|thats|all|looks|sounds|and|then|now|just|with"
    r"|bitte|danke|merci|s il (?:te|vous) pla[iî]t|por favor|gracias|grazie|graag|пожалуйста|спасибо"
)
_ONLY_AGREES = re.compile(rf"(?:(?:{_PADDING}) )*(?:{_AGREES}) (?:(?:{_AGREES}|{_PADDING}) )*")
# With the marks that colour an emoji.
_BETWEEN_WORDS = re.compile(r"[\s.,;:!¡…'’\"“”()\-–—。、！，\ufe0f\U0001f3fb-\U0001f3ff]+|(?=[👍👌✅✔🆗])")


def only_agrees(message: str) -> bool:
    if len(message) > _LONGEST:
        return False
    words = filter(None, _BETWEEN_WORDS.split(message.casefold().rstrip("? ")))
    # A space after each word, and few words, keep the pattern simple and quick.
    spaced = [f"{word} " for word in words]
    return len(spaced) <= 10 and bool(_ONLY_AGREES.fullmatch("".join(spaced)))
