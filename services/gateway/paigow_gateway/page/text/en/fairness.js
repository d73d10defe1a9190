/** The English for the cut, and verifying a round. */
export const fairness = {
  "cut.cutting": "Cutting the deck",
  "cut.spoken": "The bet is locked, and the players are cutting the deck.",
  "cut.waitingFor": "The bet is locked. Waiting up to {seconds} s for {name} to cut.",
  "cut.waiting": "The bet is locked. Waiting up to {seconds} s for everyone to cut.",
  "cut.done": "The deck is cut.",
  "cut.doneWithout": "The deal went on without a cut by {names}.",
  "cut.count": "{count} of {of} cut",
  "cut.tally": "Rounds with no proof of your share: {leftOut} of {rounds}.",
  "cut.fate.late":
    "Your share was sent, but the deck was cut without it. A slow connection can do that; so can a server that picks among decks.",
  "cut.fate.unsent":
    "Your share was left out: this browser did not answer the lock before the deal.",
  "cut.fate.foreign":
    "Your share was left out: the lock held a commitment in your name that this browser does not know. That is normal if you also play on another device.",
  "cut.fate.uncommitted":
    "Your share was left out: the table had no commitment of yours when the round began.",
  "cut.fate.skipped":
    "Your share was left out: the round was dealt with no cut, though you had committed to one. The dealer could have known the cards beforehand.",
  "cut.fate.off":
    "The cut is switched off on this server, so the dealer could have known the cards beforehand.",
  "cut.fate.unseen":
    "This browser answered no lock for this round, so it sent no share. That is normal if it was away from the table during the cut.",
  "cut.report.secondLock":
    "The server signed two different locks for this round, which would let it deal again. The second got no share from you. The receipts prove it.",
  "cut.report.badSignature": "The lock's signature is wrong, so your share was not sent.",
  "cut.report.unknownKey":
    "The lock is signed with a key that the server does not list, so your share was not sent.",
  "cut.report.wrongLock":
    "The server asked for your share with a lock that is not for the round about to be dealt here. It was refused.",
  "cut.report.wrongCutters":
    "The lock names a cutter who does not play, or names someone twice or out of order, which would let the server choose among decks. It was refused.",
  "cut.report.spentShare":
    "The lock asks for a share that you already revealed for another. It was refused.",
  "cut.report.askedEarly":
    "The server asked for your next share with Submit, before any lock. It was refused.",
  "cut.report.vanished":
    "The server locked this round and then dropped it, with no deal and no record. It may have seen the cards first.",
  "cut.report.contradicted": "The round was not dealt as the server's signed lock says.",
  "cut.report.unsound":
    'The shuffle, the payout or the receipt is wrong. "Verify this round" says which.',
  "cut.report.voided":
    "The round was locked and then voided, as after a restore or a lost key. No chips moved.",
  "cut.report.lost":
    "The server says that it was restored from a backup after it locked this round, and this browser never saw its showdown.",
  "cut.report.unfinished":
    "Your share was sent, but this browser could get no showdown for the round. A voided round or an outage can do that; so can a server that drops a deck it dislikes.",
  "cut.report.otherCards":
    "You were shown two different hands for this round. A restore from backup can do that; so can a server that deals again.",
  "cut.report.unknownVersion":
    "The round uses a version of the shuffle or the rules that this page does not know, so it cannot be checked. A newer release could do that: reload the page.",
  "cut.report.more": "More reports: {count}.",
  "cut.report.download": "Download receipts",
  "cut.report.dismiss": "Dismiss",
  verify: "Verify this round",
  "verify.download": "Download",
  "verify.passed": "Passed:",
  "verify.failed": "Failed:",
  "verify.unchecked": "Not checked:",
  "verify.summary.passed": "The deal checks out.",
  "verify.summary.unchecked": "Nothing is wrong, but not everything could be checked.",
  "verify.summary.failed": "This round does not check out. Download it as evidence.",
  "verify.seedPassed": "The seed matches the hash that this browser saw before the deal.",
  "verify.seedFailed":
    "The seed is not the one whose hash this browser saw. Only a restore or a lost key, which the log would record, excuses that.",
  "verify.seedSeenLate":
    "The seed matches its hash, but this browser first saw that hash after the deal.",
  "verify.seedReplaced":
    "The dealer replaced this round's seed before the deal, as it does after a restore or a lost key. The new seed matches its hash.",
  "verify.seedUnseen":
    "This browser has no record of the seed's hash, so it cannot tell when the seed was chosen.",
  "verify.entropyPassed": "The random value that you sent went into the shuffle.",
  "verify.entropyFailed": "The random value that you sent was left out of the shuffle.",
  "verify.entropyOfOthers": "This browser knows of no value of yours in this shuffle.",
  "verify.entropyNone": "No player's random value is in this shuffle: the dealer alone chose it.",
  "verify.shufflePassed": "Shuffling again, in this page, gives every player the cards shown.",
  "verify.shuffleFailed": "Shuffling again, in this page, gives other cards than those shown.",
  "verify.shuffleUnknown": "This page does not know the round's version of the shuffle.",
  "verify.handPassed": "Your hand is the one that you were dealt, set as you submitted it.",
  "verify.cardsPassed": "Your cards are those that you were dealt.",
  "verify.handFailed": "Your hand is not the one that you were dealt and submitted.",
  "verify.handUnseen": "This browser has no record of the cards that you were dealt.",
  "verify.receiptPassed": "The receipt holds this same seed, these cards and these results.",
  "verify.receiptFailed":
    "The receipt differs from the round shown, or from the one that this browser kept.",
  "verify.summary.leftOut": "Nothing is provably wrong, but your share was not in this cut.",
  "verify.lockPassed":
    "The players, the bet, the seed and the shares are those of the lock that this browser kept.",
  "verify.lockFailed": "The round differs from the lock that this browser kept.",
  "verify.lockUnseen": "This browser kept no lock of this round.",
  "verify.sharePassed":
    "Your share, which you revealed only after the lock, went into the shuffle.",
  "verify.shareFailed": "The deal said that it took your share, but the shuffle lacks it.",
  "verify.payoutPassed": "Ranking the hands again, in this page, pays every player as shown.",
  "verify.payoutFailed": "The chips paid are not what the rules pay for these hands.",
  "verify.payoutUnknown": "This page does not know the round's version of the rules.",
  "verify.signaturePassed": "The round's receipts are signed with the operator's key.",
  "verify.signatureFailed": "A receipt's signature is wrong, so that receipt proves nothing.",
  "verify.signatureUnknown": "A receipt is signed with a key that this browser has not seen.",
  "tree.waiting": "Looking for the round in the operator's signed history…",
  "tree.proved": "The round is in the history that the operator has signed for everybody.",
  "tree.unanswered": "The server gave no proof that the round is in its signed history.",
  "tree.absent":
    "A round is missing from the operator's signed history. It should be there within 10 seconds, so tell the operator if this lasts.",
  "tree.lost":
    "A round from before a restore is missing from the operator's signed history. The restore may have lost it.",
  "tree.false": "The server's proof that a round is in its signed history is false.",
  "tree.first": "This browser has kept that history's checkpoint, and will hold later ones to it.",
  "tree.extends": "That history continues the one that this browser saw last.",
  "tree.restored":
    "The server has begun a new history since this browser last looked, as it does after a restore.",
  "tree.forked":
    "The operator has signed a history that does not continue the one that this browser saw. A download holds both.",
  "tree.unsigned": "The server's history is not signed with the operator's key.",
  "verify.share": "Your share of the cut",
  "verify.key": "The operator's key",
  "verify.limits":
    'This page and the key come from the same server as the cards. For an independent check, download the round and run "paigow audit verify" on it.',
  "verify.seedHash": "Hash that this browser saw",
  "verify.seed": "Seed",
  "verify.entropy": "Your random value",
};
