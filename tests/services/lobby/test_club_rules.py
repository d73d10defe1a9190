"""The club's rules that need no server."""

import click
import pytest

from paigow_api.v1.table_pb2 import ChatLine
from paigow_lobby.domain.emails import as_email
from paigow_lobby.rpc.conduct import around
from paigow_lobby.settings import LobbySettings
from paigow_lobby.sign_on.claims import GOOGLE, person_of, spellings_of
from paigow_runtime.settings import SettingsError, load_settings
from paigow_tools.cli.options.duration import DURATION, PERIOD

OTHER = "https://id.club.test"


@pytest.mark.parametrize(
    ("issuer", "claims", "is_believed"),
    [
        (OTHER, {"email": "an@club.test", "email_verified": True}, True),
        (OTHER, {"email": "an@club.test", "email_verified": "true"}, True),
        (OTHER, {"email": "an@club.test", "email_verified": "false"}, False),
        (OTHER, {"email": "an@club.test"}, False),
        (GOOGLE, {"email": "an@gmail.com", "email_verified": True}, True),
        (GOOGLE, {"email": "an@club.test", "email_verified": True, "hd": "club.test"}, True),
        (GOOGLE, {"email": "an@club.test", "email_verified": True}, False),
    ],
)
def test_an_email_is_believed_only_where_its_provider_vouches_for_it(issuer, claims, is_believed):
    assert person_of(issuer, {"sub": 1, **claims}).email == (claims["email"] * is_believed)


def test_only_google_may_leave_the_scheme_out_of_its_issuer():
    assert (spellings_of(GOOGLE), spellings_of(OTHER)) == ([GOOGLE, "accounts.google.com"], [OTHER])


@pytest.mark.parametrize(
    "text", ["an", "an@club", "a n@club.test", "an@club.test,x@y.test", "\u212aim@club.test"]
)
def test_this_is_no_email_address(text):
    assert as_email(text) == ""


@pytest.mark.parametrize(
    ("player_id", "at_ms", "kept"),
    [("troll", 5, range(16)), ("troll", 0, range(20, 41)), ("silent", 0, range(40, 50))],
)
def test_a_report_keeps_ten_lines_each_side(player_id, at_ms, kept):
    chat = [ChatLine(player_id="troll" if n in (5, 30) else "other", at_ms=n) for n in range(50)]
    assert [line.at_ms for line in around(chat, player_id, at_ms)] == list(kept)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"OIDC_ISSUER": OTHER}, "ISSUER is wrong: it needs PAIGOW_OIDC_CLIENT_ID"),
        ({"OIDC_ISSUER": "http://id.club.test", "OIDC_CLIENT_ID": "a"}, "must be an https"),
        ({"OIDC_ISSUER": OTHER, "PUBLIC_URL": ""}, "it needs PAIGOW_PUBLIC_URL"),
        ({"SMTP_URL": "smtp://mail.test"}, "it needs PAIGOW_MAIL_FROM"),
        ({"SMTP_URL": "mail.test:587"}, "must be smtp://host:587"),
        ({"SMTP_URL": "smtp://me:secret@mail.test"}, "must have no user"),
    ],
)
def test_half_a_setting_is_refused_by_name(given, complaint, monkeypatch):
    peers = dict.fromkeys(("LISTEN", "LOBBY_ADDRESS", "TABLE_ADDRESS", "SETTLEMENT_ADDRESS"), "a:1")
    usual = {"KEYS_DIR": ".", "DATABASE_URL": "postgresql://", "PUBLIC_URL": "https://club.test"}
    for name, value in (peers | usual | given).items():
        monkeypatch.setenv(f"PAIGOW_{name}", value)
    with pytest.raises(SettingsError, match=complaint) as caught:
        load_settings(LobbySettings)
    assert "secret" not in str(caught.value)


def test_a_retention_that_may_mean_months_is_not_taken_for_minutes():
    assert (DURATION("6M"), PERIOD("6m"), PERIOD("30D")) == (360, 360, 30 * 86_400)
    with pytest.raises(click.BadParameter, match="minutes or months"):
        PERIOD("6M")


def test_a_time_needs_a_unit():
    assert [DURATION(text) for text in ("90s", " 2 Hours", "1W")] == [90, 7200, 604_800]
    for text in ("30", "5ms", "1.5h", "0d", "1 month"):
        with pytest.raises(click.BadParameter):
            DURATION(text)
