"""What the words on a control say that pressing it will do."""

import re
from urllib.parse import urlsplit

# These are almost never the name of a page.
_PLAIN_VERBS = (
    r"buy|purchase|pay|send|delete|remove|erase|destroy|discard|confirm|unsubscribe|transfer|donate|publish|approve"
    r"|revoke|deactivate|terminate|withdraw|opt out|empty (?:the )?(?:trash|bin|basket|cart)|move to (?:trash|bin)"
    r"|(?:place|complete|submit|finish) (?:\w+ ){0,2}(?:order|bid|booking|purchase|payment|reservation)"
    r"|(?:cancel|close|end) (?:\w+ ){0,2}(?:order|booking|reservation|subscription|account|membership|plan|appointment)"
    r"|accept (?:\w+ )?(?:offer|invitation|invite|quote|request)|add to (?:\w+ )?(?:cart|basket|bag)"
    r"|kaufen|(?:be)?zahlen|(?:ab)?senden|abschicken|löschen|entfernen|bestätigen|abbestellen|kündigen|überweisen"
    r"|stornieren|spenden|veröffentlichen|(?:zahlungs|kosten)pflichtig"
    r"|achete[rz]|paye[rz]|envoye[rz]|supprime[rz]|efface[rz]|confirme[rz]|désabonner|désinscrire|résilier|publier"
    r"|comprar|pagar|enviar|eliminar|borrar|confirmar|darse de baja|transferir|donar|publicar|excluir|apagar|remover"
    r"|acquista|compra ora|paga|invia|elimina|cancella|conferma|disiscriviti|pubblica"
    r"|kopen|koop|betalen|betaal|verzenden|versturen|verstuur|verwijder(?:en)?|bevestig(?:en)?|uitschrijven|opzeggen"
    r"|kup|zapłać|wyślij|usuń|potwierdź|köp|betala|skicka|radera|bekräfta|satın al|gönder|sil|onayla"
    r"|купить|оплатить|отправить|удалить|подтвердить|отписаться|опубликовать|купити|видалити|надіслати"
    r"|beli|bayar|kirim|hapus|شراء|اشتر|ادفع|إرسال|حذف|تأكيد"
)
# These also name pages: "Book a walk", "Order history".
_DOUBTFUL_VERBS = (
    r"book|order|post|reserve|subscribe|submit|bid|vote|reply|tweet|follow|unfollow|archive|renew|upgrade|enroll?|rsvp"
    r"|bestellen|buchen|reservieren|abonnieren|commander|réserver|valider|abonner|reservar|pedir|suscribirse|assinar"
    r"|ordina|prenota|iscriviti|boeken|reserveren|zamów|заказать|забронировать|подписаться"
)
# Written without spaces, or with marks that are not word characters.
_UNSPACED_VERBS = (
    "购买|購買|支付|付款|发送|發送|删除|刪除|确认|確認|提交|下单|退订|发布|購入|支払|送信|削除|確定|注文する|投稿|解約"
    "|구매|결제|보내기|전송|삭제|주문하기|खरीदें|भुगतान करें|भेजें|हटाएं"
)
COMMITTING = rf"(?<!\w)(?:{_PLAIN_VERBS}|{_DOUBTFUL_VERBS})(?!\w)|{_UNSPACED_VERBS}"
"""Also runs in the page, so it keeps to what Python's and JavaScript's patterns share."""

_COMMITS = re.compile(COMMITTING, re.I)
_PLAINLY_COMMITS = re.compile(rf"\b(?:{_PLAIN_VERBS})\b|{_UNSPACED_VERBS}", re.I)
# Commands on a button, but in a link more often the start of a headline.
_SANCTIONS = re.compile(r"^\W*(?:\w+ )?(?:refund|ban|unban|suspend|trash|purge|wipe)\b", re.I)
_NAMES_A_SECTION = re.compile(
    r"(?:buy|purchase|pay|send|transfer|donate|publish|kaufen|spenden|acheter|comprar|acquista|kopen|koop|купить)\b"
    r"(?!.*\b(?:now|this|it|all)\b)",
    re.I,
)
_NAMES_A_PAGE = re.compile(
    r"^(?:how|why|what|when|where|who|ways?|about|view|see|show|read|track|my|your|the|best|top|sort|order by)\b|\?$"
    r"|\b(?:history|status|details?|guides?|polic(?:y|ies)|tips|options|methods|faqs?|help|reviews?|tracking)$|履歴|历史",
    re.I,
)
_INVITES = re.compile(r"^\w+ (?:an?|us)\b", re.I)
_LONGEST_COMMAND = 6
_ENGLISH_LOOKUPS = (
    r"(?:search|find|filters?|sort(?:ed)?|order by|look ?up|refine|results|(?:load|show|view|see) more|more results"
    r"|(?:next|previous|prev|first|last) page|page \d+|check availability)\b"
)
_OTHER_LOOKUPS = (
    r"\b(?:suchen?|filtern|sortieren|(?:re)?chercher?|filtrer|trier|buscar|filtrar|ordenar|pesquisar|cerca|filtra"
    r"|zoek(?:en)?|szukaj|sök|поиск|найти|بحث)\b|搜索|搜尋|筛选|検索|검색"
)
_LOOKS_UP = re.compile(rf"\b{_ENGLISH_LOOKUPS}|{_OTHER_LOOKUPS}", re.I)
_ORDERS_A_LOOKUP = re.compile(
    r"^\W*(?:(?:apply|clear|reset|remove|show|view|see|update|refresh|submit|run|start|new|advanced|quick|go to|all"
    rf"|the|\d+) )*{_ENGLISH_LOOKUPS}(?!.*\b(?:me|and)\b)|{_OTHER_LOOKUPS}",
    re.I,
)
_CHANGES = re.compile(
    r"\b(?:save|add|create|update|upload|register|sign up|join|invite|share|like|rename|checkout|check out|speichern"
    r"|clear|close|change|disable|enable|activate|reject|decline|deny|block|unblock|assign|restore|reset|mark|merge"
    r"|turn o(?:n|ff)|complete|finali[sz]e|enregistrer|guardar|salvar?|opslaan|сохранить)\b|保存|저장",
    re.I,
)
_CHANGES_THE_VIEW = re.compile(
    r"\bfilters?\b|\bresults\b|^\W*close\W*$|\b(?:close|clear|reset|change) (?:the |this )?"
    r"(?:banner|dialog|menu|window|pop-?up|modal|panel|notice|ad|search|selection|dates?|view|sort\w*)\b",
    re.I,
)
_ONLY_SUBMITS = re.compile(
    r"(?:submit|send|confirm|opt out|(?:ab)?senden|valider|envoyer|enviar|invia|提交|送信)(?: (?:my |all )?"
    r"(?:query|choices?|selection|preferences|settings|cookies))?|auswahl bestätigen|confirmer (?:mes|les) choix",
    re.I,
)
_AGREES = re.compile(
    r"(?:yes|ok|okay|sure|go ahead|do it|i understand|i.m sure|ja|oui|s[ií]|sim|tak|да)\b|是|はい|确定"
    r"|(?:continue|proceed)(?: anyway)?\W*$",
    re.I,
)
_MESSAGE = re.compile(r"message|comment|reply|chat|nachricht|kommentar|mensaje|mensagem|messaggio|bericht", re.I)


def commits(wording: str) -> bool:
    """For a button, or the question in a confirm dialog."""
    wording = wording.strip()
    if looks_up(wording) and not _PLAINLY_COMMITS.search(re.sub(r"(?i)(?:remove|delete) .*filters?", "", wording)):
        return False
    has_verb = _COMMITS.search(wording) or _SANCTIONS.search(wording)
    return bool(has_verb) and (wording.endswith("?") or not _NAMES_A_PAGE.search(wording))


def link_commits(wording: str, address: str) -> bool:
    """Most links only lead to a page, whatever verb they hold, so a link needs more against it than a button does."""
    words = wording.split()
    if not commits(wording) or _NAMES_A_PAGE.search(wording.strip()):
        return False
    # A command has its verb first, or in some languages last; a headline has it anywhere.
    leads = bool(_COMMITS.match(re.sub(r"(?i)^\W*(?:yes\W+|click (?:here )?to )?", "", wording)))
    if not leads and len(words) > _LONGEST_COMMAND:
        return False
    has_query = bool(urlsplit(address).query)
    if _PLAINLY_COMMITS.search(wording):
        return has_query or not _INVITES.search(wording)
    is_urgent = bool(re.search(r"(?i)\b(?:now|this|it|jetzt|maintenant|ahora)\b", wording))
    return not _INVITES.search(wording) and (len(words) == 1 or leads) and (has_query or is_urgent)


def names_a_section(wording: str) -> bool:
    """In a site's menu, "Buy" is a part of the site. "Buy now" and "Delete account" are commands even there."""
    return bool(_NAMES_A_SECTION.match(wording.strip()))


def only_submits(wording: str) -> bool:
    """On a search form or a cookie banner, such words commit to nothing more than that."""
    return bool(_ONLY_SUBMITS.fullmatch(wording.strip()))


def agrees(wording: str) -> bool:
    return bool(_AGREES.match(wording.strip()))


def looks_up(wording: str) -> bool:
    return bool(_LOOKS_UP.search(wording))


def orders_a_lookup(wording: str) -> bool:
    """As "Find trains" does. "Let people find me" and "Hide from search" only hold such a word."""
    return len(wording.split()) <= _LONGEST_COMMAND and bool(_ORDERS_A_LOOKUP.search(wording))


def is_neutral(wording: str) -> bool:
    """Such a button does whatever its form is for."""
    return only_submits(wording) or bool(re.fullmatch(r"(?i)\W*(?:go|ok|apply|los)?\W*", wording))


def changes(wording: str) -> bool:
    """Milder than committing: "Save" is asked about only if it leads to a write."""
    return bool(_CHANGES.search(wording)) and not _CHANGES_THE_VIEW.search(wording)


def is_for_messages(label: str) -> bool:
    """Enter in such a field sends what it holds."""
    return bool(_MESSAGE.search(label)) and not looks_up(label)
