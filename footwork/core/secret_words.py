"""The words that people put around a password, a key or a card number. Each is part of a pattern."""


def _any(words: str) -> str:
    """An underscore stands for a gap. Scripts that are written without gaps need no edge to their words."""
    ways = sorted((each.replace("_", "[ -]") for each in words.split()), key=len, reverse=True)
    unspaced = [each for each in ways if each[0] >= "\u3000"]
    spaced = "|".join(each for each in ways if each not in unspaced)
    return "(?:" + "|".join([f"(?<![a-zà-ӿ])(?:{spaced})(?![a-zà-ӿ])", *unspaced]) + ")"


PASSWORD = _any(
    r"""pass?_?w(?:or|ro|o|r)?d passphrase pass_phrase pass_?code pwd? p/w psw pswd \w{0,20}passwort \w{0,20}kennwort
    mot_de_passe mdp contrase[ñn]a senha palavra_passe parola_d'ordine \w{0,20}wachtwoord has[łl]o(?:_to)? hasłem heslo
    lösenord(?:et)? passord(?:et)? adgangskoden? kodeord(?:et)? salasana(?:ni)?(?:_on)? [şs]ifre(?:m|si)? parola
    jelsz(?:ó|avam) парол(?:ь|ем|я) κωδικός(?:_πρόσβασης)? kata_sandi mật_khẩu पासवर्ड كلمة_(?:المرور|السر) ה?סיסמה
    密码 密碼 口令 パスワード 暗証番号 비밀번호 비번"""
)
# These also have everyday meanings.
MAYBE_PASSWORD = _any("pass clave ww")
PIN = _any("pin pin_?code code_pin pin_number geheimzahl пин пин_код")
SIGN_IN = _any(
    """(?:log|sign)_?(?:me_)?(?:in|on)(?:to)? logins? credentials creds user_?name user zugangsdaten anmelden einloggen
    melde benutzer(?:name)? identifiants? connecte utilisateur usuario usuário credenciales credenciais sesión utente
    accedi credenziali inloggen inloggegevens gebruikersnaam логин 账号 用户名 ユーザー名 아이디"""
)
USER = _any(
    """user(?:_?name|_id)? login e-?mail account_name as benutzer(?:name)? als identifiant utilisateur usuario usuário
    utente gebruikersnaam логин 账号 用户名 ユーザー名 아이디"""
)
IS = _any(
    """is was are it['’]?s it_is should_be will_be would_be ist lautet war est c['’]est es era é è e' jest je är er
    это είναι adalah là है هي היא 是 为 為 は 는 은"""
)
FOR = _any("for on at of to in für fuer bei von zu zum pour de du sur para del da do per di voor van dla для от к на")
AND = _any("and then but please so und dann bitte et puis y luego e poi en och og i и")
NOW = _any("now still just simply actually probably really jetzt nun maintenant ahora agora ora nu")
WITH = _any("with using use try mit avec con com met")
AS_THE = _any(
    """(?:as|is|for)(?:_(?:the|my|a|your))?(?:_new)? in(?:to)?_the als ist_(?:mein|das) comme est_mon como es_mi
    é_a_minha come"""
)
# What people say about a password, where they might have said what it is.
ABOUT_IT = _any(
    r"""[a-z]{3,}(?:ed|ly|ble|less) (?:miss|work|expir|fail|chang|load|show|pend|com|gett|be|some|no|any)(?:th)?ing
    wrong incorrect invalid correct right valid ok okay fine good bad weak strong short long old new different same lost
    forgotten unknown hidden blank empty secret private secure insecure safe unsafe easy hard simple complex optional
    mandatory necessary important reset set gone broken stolen sent here there below above inside that this it what
    which where why how mine yours none null true false not no yes too very the a an my your his her our their in on at
    off out up again due ready done known public case-sensitive sensitive unique random temporary default n/a tbd me
    you them continue login string str text one two please now help forgot change unavailable confidential
    skip cancel stop retry next later thanks sure proceed
    falsch richtig korrekt abgelaufen ungültig vergessen weg unbekannt leer gesperrt geändert gespeichert sicher
    unsicher schwach alt neu geheim nicht erforderlich faux fausse incorrecte? expiré oublié perdu invalide bon mauvais
    faible vide obligatoire incorrect[ao] correct[ao] inválid[ao] errónea débil segura obligatoria nueva errad[ao]
    incorret[ao] fraca sbagliata errata scaduta corretta debole fout verkeerd onjuist verlopen vergeten kwijt goed
    błędne nieprawidłowe złe fel feil forkert väärä väärin yanlış salah sai неверный неправильный забыт устарел"""
)
CARD = _any(
    r"""card cc visa master_?card amex maestro \w{0,10}karten?(?:nummer)? carte cb tarjeta cartão cartao carta
    \w{0,10}kaart(?:nummer)? creditcard kart[ayı] kort(?:nummer)? карт[аыуе] картой 卡 カード 카드"""
)
OTHER_NUMBER = _any(
    r"""orders? tracking track parcel package shipment consignment invoice reference ref booking ticket imei serial isbn
    ean barcode iban account customer policy phone tel mobile fax call case claim id receipt transaction meter
    (?:gift|loyalty|library|member(?:ship)?|sim|id|bus|travel|rewards?|club|insurance)_?card member(?:ship)? voucher
    bestell\w* auftrag\w* sendung\w* rechnung\w* paket\w* kunden\w* konto\w* commande colis suivi facture pedido
    seguimiento envío factura encomenda rastreio ordine spedizione bestelling zamówieni\w заказа?
    订单 单号 注文 追跡 주문"""
)
CARD_CODE = _any(
    """cv[vc]2? csc ccv security_code prüf(?:nummer|ziffer) sicherheitscode cryptogramme código_de_segur(?:idad|ança)
    codice_di_sicurezza 安全码 セキュリティコード"""
)
# Before "pass", "key", "pin" or "token": what is signed in to, and what has a ticket or an object of that name.
SIGNED_IN_TO = _any(
    """wi_?fi wlan router network e-?mail mail g_?mail account bank(?:ing)? card sim phone laptop computer pc server
    admin root master portal (?:web)?site app login user vpn api access auth bearer client session refresh bot wallet
    encryption recovery product activation"""
)
CARRIED_FOR = _any(
    r"""bus rail(?:way)? train tram metro subway transit travel ferry boarding ski lift gym pool swim(?:ming)? museum
    zoo park(?:ing)? festival season day week(?:ly|end)? month(?:ly)? annual senior visitor press hall mountain
    car bike house flat shed garage locker spare piano song['’]s primary foreign sort
    rolling safety hair lapel bowling map laundry trolley arcade"""
)
# After "secret" or "token", these still name the secret itself, unlike in "secret ingredient".
ITS_VALUE = _any(
    "code number no word phrase answer question key token value string id combination combo sequence seed pin pass name"
)
# How a remark on a secret begins, in place of the secret: where it is, or what is done with it.
PLACE = _any(
    """in on at inside under behind with im bei unter auf dans sur sous chez en nel nella sul no na em op bij i på"""
)
DONE_WITH_IT = _any(
    r"""[a-z]{3,}ed kept written sent set reset due valid good ge[a-zäöü]{3,}(?:t|en)
    [a-zà-ÿ]{3,}(?:ée?|[ai]d[ao]|at[ao])"""
)
THE = _any("the a my our his her their dem der meine[mr] le la mon ma mes el mi il mio mia meu minha de het mijn")
STATE = _any("expired valid invalid lost missing stolen broken bent free")
DIGIT = _any("zero oh one two three four five six seven eight nine")
WHEN = _any("every each by until from after before to for next last once alle jede[ns]? tous chaque cada todos? ogni")
