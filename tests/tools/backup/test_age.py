"""Keys as people save them, and age's streams when a disk fills or a file is damaged."""

import errno
import io
import os

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pyrage import x25519

from paigow_tools.backup.age_keys import read_identities, read_recipients
from paigow_tools.backup.archive import BackupError, BadBackup
from paigow_tools.backup.encryption import decrypt, encrypting

SECRET, OTHER = x25519.Identity.generate(), x25519.Identity.generate()
PUBLIC, SECOND = str(SECRET.to_public()), str(OTHER.to_public())
CONTENT = os.urandom(200_000)


def encrypted(recipients):
    with encrypting(file := io.BytesIO(), recipients) as clear:
        clear.write(CONTENT)
    return file.getvalue()


def decrypted(content, identities):
    decrypt("it", io.BytesIO(content), clear := io.BytesIO(), identities)
    return clear.getvalue()


@pytest.mark.parametrize("form", ["{0}, {1},", " {2} {1}\r\n", "Public key: {0}\n{1}"])
def test_public_keys_are_taken_as_they_are_pasted(form):
    text = form.format(PUBLIC, SECOND, PUBLIC.upper())
    assert list(map(str, read_recipients([text]))) == [PUBLIC, SECOND]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_of_keys_are_taken_as_editors_save_them(encoding, tmp_path):
    public, secret = tmp_path / "ours, public.txt", tmp_path / "secret.txt"
    public.write_bytes(f"# ours, both\r\n\r\n{PUBLIC}\r\n{SECOND} # spare\r\n".encode(encoding))
    secret.write_bytes(f"# public key: {SECOND}\r\n{OTHER}\r\n".encode(encoding))
    assert (
        decrypted(encrypted(read_recipients([str(public)])), read_identities([secret])) == CONTENT
    )


def test_an_ssh_key_serves_too(tmp_path):
    key, file = Ed25519PrivateKey.generate(), tmp_path / "id_ed25519"
    public = key.public_key().public_bytes(forms.Encoding.OpenSSH, forms.PublicFormat.OpenSSH)
    secret = key.private_bytes(
        forms.Encoding.PEM, forms.PrivateFormat.OpenSSH, forms.NoEncryption()
    )
    file.write_bytes(secret.replace(b"\n", b"\r\n"))
    recipients = read_recipients([f"{public.decode()} the laptop, upstairs"])
    assert decrypted(encrypted(recipients), read_identities([file])) == CONTENT


def test_a_secret_key_in_the_wrong_place_is_refused_and_never_shown(tmp_path):
    (file := tmp_path / "secret.txt").write_text(f"# public key: {PUBLIC}\n{SECRET}\n")
    body = str(SECRET).removeprefix("AGE-SECRET-KEY-")
    for text in (str(SECRET), f"{PUBLIC},{str(SECRET).lower()}", str(file), body):
        with pytest.raises(ValueError, match=r"secret key|no public key") as refusal:
            read_recipients([text])
        assert body[-30:].lower() not in str(refusal.value).lower()
    with pytest.raises(BackupError, match="not the key itself"):
        read_identities([file.with_name(str(SECRET))])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("age1" + "q" * 58, "mistyped"), ("keys.txt", "no such file"), (" ", "no public")],
)
def test_what_is_no_public_key_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_recipients([text])


def test_a_wrong_key_is_told_from_a_damaged_backup():
    whole = encrypted([SECRET.to_public()])
    with pytest.raises(BackupError, match="not encrypted to this identity"):
        decrypted(whole, [OTHER])
    for damaged in (whole[:40], whole[:-1], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        with pytest.raises(BadBackup):
            decrypted(damaged, [SECRET])


@pytest.mark.parametrize("room", [0, 70_000, len(CONTENT)])
def test_a_disk_that_fills_is_an_error_even_at_the_last_write(room):
    class Small(io.BytesIO):
        def write(self, chunk):
            if self.tell() + len(chunk) > room:
                raise OSError(errno.ENOSPC, "full")
            return super().write(chunk)

    with pytest.raises(OSError, match="full"), encrypting(Small(), [SECRET.to_public()]) as clear:
        clear.write(CONTENT)
