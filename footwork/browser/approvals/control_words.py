"""What the words on a control say that pressing it will do.

A word that is missing here costs no safety: what such a press sends is still held, and goes to the judge.
"""

import re
from urllib.parse import urlsplit

_DESTROYING = (
    r"delete|remove|erase|destroy|discard|unsubscribe|revoke|deactivate|terminate|opt out|move to (?:trash|bin)"
    r"|empty (?:the )?(?:trash|bin|basket|cart)"
    r"|(?:cancel|close|end) (?:\w+ ){0,2}(?:order|booking|reservation|subscription|account|membership|plan|appointment)"
    r"|löschen|entfernen|abbestellen|kündigen|stornieren|supprime[rz]|efface[rz]|désabonner|désinscrire|résilier"
    r"|eliminar|borrar|darse de baja|excluir|apagar|remover|elimina|cancella|disiscriviti|verwijder(?:en)?"
    r"|uitschrijven|opzeggen|usuń|radera|sil|удалить|отписаться|видалити|hapus|حذف"
)
_SENDING = (
    r"buy|purchase|pay|send|confirm|transfer|donate|publish|approve|withdraw"
    r"|(?:place|complete|submit|finish) (?:\w+ ){0,2}(?:order|bid|booking|purchase|payment|reservation)"
    r"|accept (?:\w+ )?(?:offer|invitation|invite|quote|request)|add to (?:\w+ )?(?:cart|basket|bag)"
    r"|kaufen|(?:be)?zahlen|(?:ab)?senden|abschicken|bestätigen|überweisen|spenden|veröffentlichen"
    r"|(?:zahlungs|kosten)pflichtig|achete[rz]|paye[rz]|envoye[rz]|confirme[rz]|publier"
    r"|comprar|pagar|enviar|confirmar|transferir|donar|publicar|acquista|compra ora|paga|invia|conferma|pubblica"
    r"|kopen|koop|betalen|betaal|verzenden|versturen|verstuur|bevestig(?:en)?"
    r"|kup|zapłać|wyślij|potwierdź|köp|betala|skicka|bekräfta|satın al|gönder|onayla"
    r"|купить|оплатить|отправить|подтвердить|опубликовать|купити|надіслати|beli|bayar|kirim|شراء|اشتر|ادفع|إرسال|تأكيد"
)
# Written without spaces, or with marks that are not word characters.
_UNSPACED = (
    "购买|購買|支付|付款|发送|發送|删除|刪除|确认|確認|提交|下单|退订|发布|購入|支払|送信|削除|確定|注文する|投稿|解約"
    "|구매|결제|보내기|전송|삭제|주문하기|खरीदें|भुगतान करें|भेजें|हटाएं"
)
COMMANDS = rf"(?<!\w)(?:{_DESTROYING}|{_SENDING})(?!\w)|{_UNSPACED}"
"""These commit even on a link. It also runs in the page, so it keeps to what Python and JavaScript share."""

_COMMANDS = re.compile(COMMANDS, re.I)
_DESTROYS = re.compile(rf"\b(?:{_DESTROYING})\b", re.I)
# These commit on a button. A link that says so leads to a page.
_SAVES = re.compile(
    r"\b(?:save|apply|run|execute|submit|speichern|enregistrer|guardar|salvar?|opslaan|сохранить)\b|保存|저장", re.I
)
# As often the way to a form as its last step, so they count only once something is sent.
_FINISHES = re.compile(
    r"\b(?:add|create|update|upload|book|order|post|reserve|subscribe|bid|vote|renew|upgrade|register|sign up|join"
    r"|invite|rename|check ?out|change|assign|complete|refund|bestellen|buchen|commander|réserver|reservar)\b",
    re.I,
)
# These count likewise, but act on a record as it stands, whatever fields are beside them.
_ACTS = re.compile(
    r"\b(?:follow|unfollow|archive|share|like|disable|enable|activate|reject|block|unblock|restore|reset|mark|merge"
    r"|ban|suspend|trash|purge|wipe)\b",
    re.I,
)
_NAMES_A_PAGE = re.compile(
    r"^(?:how|why|what|when|where|who|ways?|about|view|see|show|read|track|my|your|the|best|top|sort|order by)\b|\?$"
    r"|\b(?:history|status|details?|guides?|polic(?:y|ies)|tips|options|methods|faqs?|help|reviews?|tracking)$|履歴|历史",
    re.I,
)
_ENGLISH_LOOKUPS = (
    r"(?:search|find|filters?|sort(?:ed)?|order by|look ?up|refine|(?:load|show|view|see) more"
    r"|(?:show|view|see|update|refresh|more) (?:\w+ ){0,2}results"
    r"|(?:next|previous|prev|first|last) page|page \d+|check availability|preview)\b"
)
_OTHER_LOOKUPS = (
    r"\b(?:suchen?|filtern|sortieren|(?:re)?chercher?|filtrer|trier|buscar|filtrar|ordenar|pesquisar|cerca|filtra"
    r"|zoek(?:en)?|szukaj|sök|поиск|найти|بحث)\b|搜索|搜尋|筛选|検索|검색"
)
_ORDERS_A_LOOKUP = re.compile(
    r"^\W*(?:(?:apply|clear|reset|remove|show|view|see|update|refresh|submit|run|start|new|advanced|quick|go to|all"
    rf"|the|\d+) )*{_ENGLISH_LOOKUPS}(?!.*\b(?:me|and)\b)"
    rf"|^(?!.*(?:{COMMANDS}|{_SAVES.pattern})).*(?:{_OTHER_LOOKUPS})",
    re.I,
)
_ONLY_SUBMITS = re.compile(
    r"\W*(?:submit|send|confirm|apply|run|go|ok|los|(?:ab)?senden|valider|envoyer|enviar|invia|提交|送信)?"
    r"(?: query)?\W*",
    re.I,
)
_TURNS_THE_PAGE = re.compile(r"\W*(?:\d+|next|prev(?:ious)?|first|last|older|newer|more|[<>‹›«»])\W*", re.I)
_BACKS_OUT = re.compile(r"\W*(cancel|close|no|back|dismiss|abbrechen|schließen|annuler|fermer|cancelar|×)\W*", re.I)
_OPENS = re.compile(r"(?:edit|view|show|open|details|bearbeiten)\b", re.I)
_AGREES = re.compile(
    r"(?:yes|ok|okay|sure|confirm|go ahead|do it|i understand|i.m sure|ja|oui|s[ií]|sim|tak|да)\b|是|はい|确定"
    r"|(?:continue|proceed)(?: anyway)?\W*$",
    re.I,
)
_TIME = re.compile(r"\b\d+(?::\d\d)+|\b\d+ ?(?:s|secs?|seconds?|mins?|minutes?|hours?|days?)\b", re.I)
_LONGEST_COMMAND = 6
_LONGEST_LINK_COMMAND = 3


def commits(wording: str) -> bool:
    """For a button. One that ends in dots opens a dialog first."""
    wording = wording.strip()
    if looks_up(wording) or _NAMES_A_PAGE.search(wording) or wording.endswith(("…", "...")):
        return False
    verb = _COMMANDS.search(wording) or _SAVES.search(wording)
    return verb is not None and (verb.start() == 0 or len(wording.split()) <= _LONGEST_COMMAND)


def link_commits(wording: str, address: str, *, in_menu: bool) -> bool:
    """Most links only lead to a page, whatever verb they hold, so it must be a short order and no headline."""
    wording = re.sub(r"(?i)^\W*(?:yes\W+|click (?:here )?to )?", "", wording.strip())
    verb = _COMMANDS.search(wording)
    if not verb or not commits(wording) or len(wording.replace(verb[0], "verb").split()) > _LONGEST_LINK_COMMAND:
        return False
    parts = urlsplit(address)
    names_something = bool(parts.query or re.search(r"\d", parts.path) or _COMMANDS.search(parts.path))
    # "Buy" in a site's menu and "Send us feedback" are parts of the site. "Delete account" is an order anywhere.
    names_a_section = bool(re.match(r"(?i)\w+ (?:an?|us)\b", wording)) or (in_menu and not destroys(wording))
    return names_something or not names_a_section


def mentions_a_change(text: str) -> bool:
    return any(each.search(text) for each in (_COMMANDS, _SAVES, _FINISHES, _ACTS))


def may_change(wording: str) -> bool:
    """In "Seed order 2024" and "purge.txt" such a word is part of a name."""
    text = re.sub(r"^\W+", "", re.sub(r"\w+\.\w+", "name", wording))
    find = re.Pattern.search if len(text.split()) <= 2 else re.Pattern.match
    is_ordered = find(_FINISHES, text) or find(_ACTS, text) or _COMMANDS.search(text) or _SAVES.search(text)
    return bool(is_ordered) and not looks_up(wording)


def is_an_order(wording: str) -> bool:
    """As a link that says "Mark as done" is, where a headline only holds such a verb."""
    return len(wording.split()) <= _LONGEST_LINK_COMMAND and bool(_ACTS.match(wording) or _FINISHES.match(wording))


def destroys(wording: str) -> bool:
    return bool(_DESTROYS.search(wording))


def commands(wording: str) -> bool:
    """It buys, sends or deletes, which is more than to save or apply."""
    return bool(_COMMANDS.search(wording)) and not only_submits(wording)


def ends_a_form(wording: str) -> bool:
    finishes = any(each.search(wording) for each in (_COMMANDS, _SAVES, _FINISHES)) and not looks_up(wording)
    return (finishes or agrees(wording)) and not destroys(wording)


def shares_a_verb(wording: str, other: str) -> bool:
    verb = _COMMANDS.search(wording) or _SAVES.search(wording)
    return verb is not None and verb[0].casefold() in (each.casefold() for each in verb.re.findall(other))


def without_times(text: str) -> str:
    """A countdown, "2 minutes ago" and "kept for 30 days" say nothing new about a change."""
    return _TIME.sub("", text)


def only_submits(wording: str) -> bool:
    """Such a button does whatever its form is for."""
    return bool(_ONLY_SUBMITS.fullmatch(wording))


def agrees(wording: str) -> bool:
    return bool(_AGREES.match(wording.strip()))


def looks_up(wording: str) -> bool:
    """As "Find trains" does. "Let people find me" and "Hide from search" only hold such a word."""
    return len(wording.split()) <= _LONGEST_COMMAND and bool(_ORDERS_A_LOOKUP.search(wording))


def turns_the_page(wording: str) -> bool:
    return bool(_TURNS_THE_PAGE.fullmatch(wording))


def backs_out(wording: str, dialog: str) -> bool:
    """Under "Cancel this booking?" the button Cancel may do just that."""
    word = _BACKS_OUT.fullmatch(wording)
    return word is not None and not re.search(rf"\b{re.escape(word[1])}\b", dialog, re.I)


def may_only_lead_on(wording: str) -> bool:
    """Old sites post a form even for such a button, so that alone says nothing."""
    return bool(_BACKS_OUT.fullmatch(wording) or _OPENS.match(wording)) or turns_the_page(wording)
