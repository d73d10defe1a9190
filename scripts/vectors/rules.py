"""The vectors of hand ranking, payouts and the house way.

The answers are written out from docs/rules.md, so that the library is held to them too.
"""

from tests.libs.rules.test_house_way import SETTINGS

# Best first. The hands of one line tie.
FIVE_CARDS = """
five aces: Ac Ad Ah As Jk
straight flush: Th Jh Qh Kh Ah, Ts Js Qs Ks Jk
straight flush: Ac 2c 3c 4c 5c, 2d 3d 4d 5d Jk
straight flush: 9h Th Jh Qh Kh, 9s Ts Js Qs Jk
straight flush: 2h 3h 4h 5h 6h
four of a kind: Ac Ad Ah As Kc, Ac Ad Ah Jk Kd
four of a kind: Kc Kd Kh Ks Ac, Kc Kd Kh Ks Jk
four of a kind: 2c 2d 2h 2s 3c
full house: Ac Ad Ah 2c 2d, Ac Ad Jk 2h 2s
full house: 7c 7d 7h Ac Ad, 7c 7d 7h As Jk
full house: 7c 7d 7h Ks Kd
full house: 6c 6d 6h Ac Ad
flush: Ah Kh Qh 9h 4h, As Ks 9s 4s Jk
flush: Ah Kh Jh 9h 4h, Kc Jc 9c 4c Jk
flush: Ah Kh Jh 9h 3h
flush: 7h 5h 4h 3h 2h
straight: Tc Jd Qh Ks Ac, Tc Jd Qh Ks Jk
straight: Ac 2d 3h 4s 5c, 2c 3d 4h 5s Jk
straight: 9c Td Jh Qs Kc, 9c Td Jk Qs Kc
straight: 3c 4d 5h 6s 7c, 3c 4d 5h 6s Jk
straight: 2c 3d 4h 5s 6c
three of a kind: Ac Ad Ah 3s 2c, Ac Ad Jk 3s 2c
three of a kind: Kc Kd Kh As 2c, Kc Kd Kh Jk 2c
three of a kind: Kc Kd Kh Qs Jc
two pair: Ac Ad 2h 2s 3c, Ac Jk 2h 2s 3c
two pair: Ks Kd 7c 7h Ac, Ks Kd 7c 7h Jk
two pair: Ks Kd 7c 7h 2c
two pair: Ks Kd 6c 6h Ac
pair: Ac Ad 9h 7s 2c, Ac Jk 9h 7s 2c
pair: Ks Kd Ac 7c 2h, Ks Kd Jk 7c 2h
pair: 9c 9d 5h 4s 3c
pair: 9c 9d 5h 4s 2c, 9h 9s 5c 4d 2h
high card: Qs Ks Ad 2c 3h, Qs Ks Jk 2c 3h
high card: Ac Jd 8h 4s 2c
high card: 7c 5d 4h 3s 2c
"""
TWO_CARDS = """
pair: Ac Ad, As Jk
pair: Kc Kd, Kh Ks
pair: 2c 2d
high card: Ac Kc, Ad Ks, Jk Kh
high card: Ac 2d, Jk 2c
high card: Kc Qd
high card: Kc Jd
high card: 3c 2c
"""
LEGAL = ["9c 9d 5h 4s 2c | 9h 9s", "Ac Kd 5h 4s 2c | As Kh", "2c 2d 5h 4s 3c | As Kh"]
FOULS = [
    "8c 8d Ah Ks Qc | 9h 9s",
    "Ac Qd Jh 9s 8c | As Kh",
    "Ac Kd Qh Js 9c | 2h 2s",
    "Kc Kd 9h 7s 2c | As Jk",
]

# Each has the amounts for three of a kind, a straight and so on, or none.
PAY_TABLES = {
    "special": [[300, 200, 100]] * 7,
    "standard": [],
    "uneven": [[155, 125, 35], [255, 175, 0], *[[1000, 500, 250]] * 5],
}
EIGHTS, STRAIGHT = "8c 8d 6h 4d 3c | Kd Qh", "3d 4h 5s 6c 7d | Qs Jh"
# Each has the bet, the settings, and the chips under each of those pay tables.
PAYOUTS = [
    (15, ["9c 9d 5h 4s 2c | As Qd", EIGHTS], [15, -15], [15, -15], [15, -15]),
    (15, ["9c 9d 5h 4s 2c | Ks Qd", EIGHTS], [15, -15], [15, -15], [15, -15]),
    (15, ["9c 9d 5h 4s 2c | Ks Jd", EIGHTS], [0, 0], [0, 0], [0, 0]),
    (15, ["8h 8s 6c 4s 3d | As Qd", EIGHTS], [15, -15], [15, -15], [15, -15]),
    (15, ["8h 8s 6c 4s 3d | Ks Qd", EIGHTS], [0, 0], [0, 0], [0, 0]),
    (15, ["9c 9d 9h 4s 2c | As Qd", EIGHTS], [45, -45], [15, -15], [23, -23]),
    (15, [EIGHTS, "9c 9d 9h 4s 2c | As Qd"], [-45, 45], [-15, 15], [-23, 23]),
    (15, ["9c 9d 9h 4s 2c | Ks Qd", EIGHTS], [30, -30], [15, -15], [18, -18]),
    (15, ["9c 9d 9h 4s 2c | Ks Jd", EIGHTS], [15, -15], [0, 0], [5, -5]),
    (15, [STRAIGHT, EIGHTS], [15, -15], [0, 0], [0, 0]),
    (15, [STRAIGHT, "3h 4c 5d 6s 7c | Ks Jd"], [-15, 15], [-15, 15], [-15, 15]),
    (15, [STRAIGHT, "9c 9d 9h 4s 2c | Qd Td"], [45, -45], [15, -15], [38, -38]),
    (10, ["9c 9d 9h 4s 2c | As Qd", EIGHTS, STRAIGHT], [20, -40, 20], [10, -10, 0], [15, -15, 0]),
]


def _ladder(text: str) -> list[object]:
    rungs = (line.split(": ") for line in text.strip().splitlines())
    return [{"category": category, "hands": hands.split(", ")} for category, hands in rungs]


def rules_vectors() -> dict[str, object]:
    return {
        "about": "The rules are in docs/rules.md, and this layout is in docs/log-format.md.",
        "rules_version": 1,
        "five_cards": _ladder(FIVE_CARDS),
        "two_cards": _ladder(TWO_CARDS),
        "legal": LEGAL,
        "fouls": FOULS,
        "pay_tables": [{"name": name, "rows": rows} for name, rows in PAY_TABLES.items()],
        "payouts": [
            {"bet": bet, "settings": settings, "chips": dict(zip(PAY_TABLES, chips, strict=True))}
            for bet, settings, *chips in PAYOUTS
        ],
        "house_way": [{"name": name, "setting": setting} for name, setting in SETTINGS.items()],
    }
