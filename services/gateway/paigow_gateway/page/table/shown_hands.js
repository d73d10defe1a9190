/** Which seat each hand of a showdown lies at, while players leave, arrive and change seats. */

/**
 * A hand lies before its player. That of one who has left stays where they sat, unless a player who
 * moved has brought their own cards there: then it takes a seat that has none.
 * @param {pb.SeatView[]} seats
 * @param {pb.PlayedHand[]} hands
 * @returns {Map<number, pb.PlayedHand>} by the seat's number
 */
export function handsBySeat(seats, hands) {
  const laid = new Map();
  const emptyFirst = [...seats].sort((a, b) => Number(!b.playerId) - Number(!a.playerId));
  /** @type {((hand: pb.PlayedHand, seat: pb.SeatView) => boolean)[]} */
  const preferences = [
    (hand, seat) => seat.playerId === hand.playerId,
    (hand, seat) => seat.number === hand.seat,
    () => true,
  ];
  const unlaid = new Set(hands);
  for (const suits of preferences) {
    for (const hand of unlaid) {
      const seat = emptyFirst.find((one) => !laid.has(one.number) && suits(hand, one));
      if (!seat) continue;
      laid.set(seat.number, hand);
      unlaid.delete(hand);
    }
  }
  return laid;
}
