"""Things that people ask to have remembered. The sentences and their labels were written by a model."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from footwork.core.events import PersonSaid, QuestionAsked
from footwork.core.secret_mentions import gives_secret
from footwork.core.secret_patterns import may_hold_secret
from footwork.core.typed_secrets import find_secrets
from footwork.policy.known_passwords import Secrets
from footwork.policy.memory_rules import NotRememberedError, own_words

ORDINARY = """My bus pass is valid in zone 2
My rail pass is due for renewal in March
My gym pass is number 4471
The ski pass is 240 euros for six days
My boarding pass is in the airline's app
The parking pass is on the dashboard
My museum pass expires on 2027-05-01
A pass is 50% in my evening course
My season pass is Gold
The Brenner pass is closed in winter
The spare key is with my neighbour Ana
My car key is the one with the red tag
The key account is Miller & Sons
Our key contact at the bank is Tom Reed
The song's key is F#m
The primary key is customer_id
My Caps Lock key is broken
My post code is LS6 2AB
My zip code is 94110
The dress code is smart-casual
Our area code is 0113
My tax code is 1257L
The cost code is MK-2027
The airport code is LHR
My discount code is SPRING20
The source code is on GitHub
The paint's colour code is RAL7016
The pin on the map is our holiday cottage
My rolling pin is marble
The charger's pin is bent
My PIN is due to arrive by post next week
The secret is to rest the dough overnight
My Secret Santa is Priya
The party is a secret until 12 May
Our secret ingredient is cardamom
My laundry token is worth 2 washes
The token limit is 4096
My Monopoly token is the dog
My password is stored in Bitwarden
My password manager is 1Password
The password is changed every 90 days
My API key is expired
My password was reset on Monday
Mein Pass ist bis 2031 gültig
Mein Pass ist abgelaufen
Der Schlüssel ist bei der Nachbarin
Mein Passwort ist im Tresor
Mon pass Navigo est valable en zone 3
Mon code postal est 75011
Mon mot de passe est dans mon carnet
La clé est sous le pot de fleurs
Mi código postal es 28013
La clave es llegar temprano
Mi contraseña está en la libreta azul
Il mio pass è valido fino a giugno
Mijn pas is geldig in zone 2
A senha é trocada todo mês
Mitt pass är giltigt till 2030
私の郵便番号は150-0001です
my railcard pass is only valid off-peak
the National Trust pass is in the glovebox
my Oyster pass is topped up every Monday
the key is under the blue flowerpot
the key is to book early
my locker key is number 12
the garage key is on the hook by the door
my library pass is expired
the answer key is at the back of the book
my toll pass is linked to my Skoda
my cinema pass is cheaper on Tuesdays
my leisure pass is for two adults
I keep no secret from my wife
I shop at Victoria's Secret
my favourite book is The Secret Garden
I gave Tom a token of thanks
book token gifts suit my niece
my enamel pin is from Lisbon
my login is with Google
my zoo pass is ZP-20331
my Interrail pass is valid until 30 June 2027
I use a password manager
my Deutschland pass is 58 euros a month
the Khyber Pass is on my wish list
the wifi password is on the fridge
the token economy is my thesis topic
my bus pass is valid in zone 2. I take the X84 at 7:30""".splitlines()
SECRETS = """My password is hunter2
My Amazon password is Tr0ub4dor&3
My password is sunshine
The wifi password is correct horse battery staple
My pass is Xk92!mq7
user ada, pass: marigold
My email pass is blue42sky
The login is ada and the pass is tulips
pw for the portal is Winter2027!
My PIN is 4821
The pin for my Visa card is 0937
My phone's passcode is 771204
The door code is 5512#
The alarm code is 90417
My card's security code is 318
My API key is sk-proj-9fK2mQ7xLp0aZt4Vb8NcR1yU
The wifi key is 7HGT-92KD-11PA
My GitHub token is ghp_a8Kd02LmQp4Zx7Vt1Bn5Cy9Rw3Es6Uh0JfGi
The client secret is q8Zr2Lw9Xv4Tn7Bk
The token is 9f8a7c6e5d4b3a291807
My recovery code is 8841-2290-7713
My passphrase is purple monkey dishwasher
My card number is 4111 1111 1111 1111
My password is dragon and my user name is ada
The password is lighthouse for the council site
Mein Passwort ist Sonnenblume
Mein Kennwort für die Bank lautet Geh3im!22
Meine PIN ist 7302
Mon mot de passe est chouquette75
Mi contraseña es mariposa
Mi clave del banco es Luna2020
La mia password è Girasole9
Mijn wachtwoord is fietsbel88
Minha senha é abacaxi123
Mitt lösenord är Kanelbulle7
Moje hasło to Zubr!2025
Мой пароль: Medved77
私のパスワードはsakura2024です
我的密码是Long8888
my Netflix pass is sunshine
my pass is enchanted
my pass is the quick brown fox
my gym pass is Xk92!mq7
my gym login is ada and pass is tulips
my secret word is banana
my secret answer is Fluffy
the secret for the vault is banana
banana is my secret
token abcdefgh
my Slack token abcdefgh
the key is purple monkey dishwasher
my locker pin is 042
my bike pin is 4821
my car pin is 4821
the office key is 4821#
the office pass is Summer2024
the hotel pass is welcome
my password is the name of my dog plus 1990
my password is in my notebook, it's sunshine
my password is wicked
my password is wicked in red
my password is on fire
the safe's secret is left right left
my login is ada / tulips
my login is ada with tulips
credentials ada tulips
my OTP is 123456
the pass is friendly
my pin is four eight two one
my pin is one two three four
pass: open sesame
my secret is iloveyou
the backup code is abcd efgh
my bus pass is valid in zone 2 and my password is tulips
my bus pass is valid and the site pass is tulips
the token I use is abcdefgh
my 2FA secret JBSWY3DPEHPK3PXP
the secret passage code is 4411
my Steam key is ABCDE-FGHIJ-KLMNO
the pass is password
my key is secret
my pass is letmein for the portal
Passwort steht auf tulpe
пароль от почты ромашка
the door code is on the fridge: 1234
our secret knock word is swordfish
my pin is my birthday, 12/03/1985
my pass is $1000
the ssh key passphrase is tulips""".splitlines()


def is_remembered(fact, *before):
    try:
        return bool(own_words(fact, [*before, PersonSaid(text=f"Remember that {fact}")], Secrets()))
    except NotRememberedError:
        return False


def test_everyday_uses_of_the_words_are_remembered_and_not_held():
    assert [each for each in ORDINARY if not is_remembered(each) or find_secrets(each)] == []


def test_secrets_are_not_remembered():
    assert [each for each in SECRETS if is_remembered(each)] == []


@pytest.mark.parametrize(("question", "is_kept"), [("Which bus pass is yours?", True), ("What is the token?", False)])
def test_an_answer_is_judged_by_its_question(question, is_kept):
    assert is_remembered("tulips", QuestionAsked(text=question)) is is_kept


def test_a_pass_for_an_account_is_held_in_the_chat():
    assert [each.value for each in find_secrets("My email pass is blue42sky")] == ["blue42sky"]


@seed(18)
@given(st.sampled_from(list(filter(may_hold_secret, ORDINARY))), st.sampled_from(SECRETS), st.booleans())
def test_an_everyday_sentence_hides_no_secret_beside_it(ordinary, secret, is_first):
    assert gives_secret(f"{secret}. {ordinary}" if is_first else f"{ordinary}. {secret}")
