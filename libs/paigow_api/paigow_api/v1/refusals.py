"""Generated from proto/paigow/v1 by scripts/generate.py. Do not edit."""

from paigow_api.errors import Reason, Refusal


class InvalidRequest(Refusal):
    reason = Reason.INVALID_REQUEST


class RequestIdReused(Refusal):
    reason = Reason.REQUEST_ID_REUSED


class TokenMissing(Refusal):
    reason = Reason.TOKEN_MISSING


class TokenInvalid(Refusal):
    reason = Reason.TOKEN_INVALID


class TokenExpired(Refusal):
    reason = Reason.TOKEN_EXPIRED


class SessionEnded(Refusal):
    reason = Reason.SESSION_ENDED


class NotAllowed(Refusal):
    reason = Reason.NOT_ALLOWED


class RateLimited(Refusal):
    reason = Reason.RATE_LIMITED


class Overloaded(Refusal):
    reason = Reason.OVERLOADED


class LimitReached(Refusal):
    reason = Reason.LIMIT_REACHED


class Unavailable(Refusal):
    reason = Reason.UNAVAILABLE


class Resume(Refusal):
    reason = Reason.RESUME


class Internal(Refusal):
    reason = Reason.INTERNAL


class NameInvalid(Refusal):
    reason = Reason.NAME_INVALID


class NameTaken(Refusal):
    reason = Reason.NAME_TAKEN


class PasswordInvalid(Refusal):
    reason = Reason.PASSWORD_INVALID


class WrongPassword(Refusal):
    reason = Reason.WRONG_PASSWORD


class NotAGuest(Refusal):
    reason = Reason.NOT_A_GUEST


class InvitationNotFound(Refusal):
    reason = Reason.INVITATION_NOT_FOUND


class TableNotFound(Refusal):
    reason = Reason.TABLE_NOT_FOUND


class TableClosed(Refusal):
    reason = Reason.TABLE_CLOSED


class TableFull(Refusal):
    reason = Reason.TABLE_FULL


class SeatTaken(Refusal):
    reason = Reason.SEAT_TAKEN


class NoSuchSeat(Refusal):
    reason = Reason.NO_SUCH_SEAT


class AlreadySeated(Refusal):
    reason = Reason.ALREADY_SEATED


class NotSeated(Refusal):
    reason = Reason.NOT_SEATED


class SeatFree(Refusal):
    reason = Reason.SEAT_FREE


class AlreadyWaiting(Refusal):
    reason = Reason.ALREADY_WAITING


class NotWaiting(Refusal):
    reason = Reason.NOT_WAITING


class NotForBots(Refusal):
    reason = Reason.NOT_FOR_BOTS


class NotEnoughChips(Refusal):
    reason = Reason.NOT_ENOUGH_CHIPS


class BuyInPending(Refusal):
    reason = Reason.BUY_IN_PENDING


class TableQuarantined(Refusal):
    reason = Reason.TABLE_QUARANTINED


class NotQuarantined(Refusal):
    reason = Reason.NOT_QUARANTINED


class NotBroke(Refusal):
    reason = Reason.NOT_BROKE


class RefillUsed(Refusal):
    reason = Reason.REFILL_USED


class NotSeatOne(Refusal):
    reason = Reason.NOT_SEAT_ONE


class BetOutOfRange(Refusal):
    reason = Reason.BET_OUT_OF_RANGE


class RoundInProgress(Refusal):
    reason = Reason.ROUND_IN_PROGRESS


class TooFewPlayers(Refusal):
    reason = Reason.TOO_FEW_PLAYERS


class TooSoon(Refusal):
    reason = Reason.TOO_SOON


class StaleRound(Refusal):
    reason = Reason.STALE_ROUND


class NotInRound(Refusal):
    reason = Reason.NOT_IN_ROUND


class AlreadySubmitted(Refusal):
    reason = Reason.ALREADY_SUBMITTED


class NotYourCards(Refusal):
    reason = Reason.NOT_YOUR_CARDS


class Foul(Refusal):
    reason = Reason.FOUL


class EntropyMismatch(Refusal):
    reason = Reason.ENTROPY_MISMATCH


class RoundNotFound(Refusal):
    reason = Reason.ROUND_NOT_FOUND


class Maintenance(Refusal):
    reason = Reason.MAINTENANCE


class NotAdmitted(Refusal):
    reason = Reason.NOT_ADMITTED


class Muted(Refusal):
    reason = Reason.MUTED


class LinkInvalid(Refusal):
    reason = Reason.LINK_INVALID


class SignOnFailed(Refusal):
    reason = Reason.SIGN_ON_FAILED


class NotSetUp(Refusal):
    reason = Reason.NOT_SET_UP


class TournamentNotFound(Refusal):
    reason = Reason.TOURNAMENT_NOT_FOUND


class TournamentStarted(Refusal):
    reason = Reason.TOURNAMENT_STARTED


class TournamentFull(Refusal):
    reason = Reason.TOURNAMENT_FULL


class TournamentTable(Refusal):
    reason = Reason.TOURNAMENT_TABLE


class TournamentsOff(Refusal):
    reason = Reason.TOURNAMENTS_OFF
