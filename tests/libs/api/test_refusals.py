import asyncio
import pickle

import grpc
import pytest

from paigow_api import Reason, Refusal, refusals, retries
from paigow_api.entropy import VALUES_KEPT, EntropyPouch
from paigow_api.status import from_message, from_rpc_error, status_code, to_message, trailers
from paigow_api.v1.errors_pb2 import Error
from paigow_rules import commitment


def rpc_error(code, trailing=(), details=""):
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*trailing), details)


def test_every_reason_keeps_its_class_and_values_by_each_way_it_travels():
    for reason in Reason:
        sent = Refusal(reason, "không", seat=3, message="a value, not the sentence")
        for received in (
            from_message(to_message(sent)),
            from_rpc_error(rpc_error(status_code(sent), trailers(sent))),
            pickle.loads(pickle.dumps(sent)),
        ):
            assert type(received) is getattr(refusals, reason.title().replace("_", ""))
            assert (str(received), received.metadata) == ("không", sent.metadata)


def test_a_reason_from_a_newer_service_is_still_a_refusal():
    refusal = from_message(Error(reason=999, message="something new"))
    assert (refusal.reason, refusal.metadata) == (Reason.INTERNAL, {"reason": "999"})


def test_a_failure_of_grpc_itself_is_retryable_and_names_no_address():
    refusal = from_rpc_error(rpc_error(grpc.StatusCode.UNAVAILABLE, details="ipv4:10.0.0.7:9"))
    assert refusal.retryable
    assert "10.0.0.7" not in str(refusal)


def failing(*reasons):
    left = list(reasons)

    async def attempt():
        if left:
            raise left.pop(0)
        return "done"

    return attempt


async def test_only_what_is_marked_for_retry_is_retried():
    attempt = failing(Refusal(Reason.OVERLOADED, ""), Refusal(Reason.FOUL, ""))
    with pytest.raises(refusals.Foul):
        await retries.retrying(attempt, 60)


async def test_a_wait_that_would_pass_the_deadline_is_not_begun():
    attempt = failing(Refusal(Reason.RATE_LIMITED, "", retry_after_ms=3_600_000))
    with pytest.raises(refusals.RateLimited):
        await retries.retrying(attempt, 60)


async def test_an_attempt_that_hangs_is_given_up_for_another(monkeypatch):
    monkeypatch.setattr(retries, "ATTEMPT_SECONDS", 0.01)
    attempts = iter([asyncio.Event().wait, failing()])
    assert await retries.retrying(lambda: next(attempts)(), 60) == "done"


def test_pauses_grow_to_a_limit_and_differ():
    assert retries.pause_before_retry(0) <= 0.05 < retries.pause_before_retry(2)
    longest = {retries.pause_before_retry(10_000) for _ in range(20)}
    assert len(longest) > 1
    assert 0.5 <= min(longest) <= max(longest) <= 1


def test_refused_submits_never_push_out_the_commitment_in_force():
    pouch = EntropyPouch()
    promise = pouch.commit()
    for _ in range(2 * VALUES_KEPT):
        assert commitment(pouch.reveal(promise)) == promise
        pouch.commit()
    assert pouch.reveal(b"made elsewhere") == b""
