/** The English for the rules. */
export const rules = {
  rules: "Rules",
  "rules.setting": "Seven cards, two hands",
  "rules.setting.text":
    "Each player gets seven cards from the bottom of a deck of 52 and one joker, and sets them as a five-card hand and a two-card hand. The five must be greater than the two.",
  "rules.legal": "Legal: a pair of nines over K-Q",
  "rules.foul": "Not allowed: the two cards are greater",
  "rules.ranking": "Hands, best first",
  "rules.ranking.text":
    "Only ranks count, from 2 up to the ace; suits never break a tie. Two cards make either a pair or a high card.",
  "rules.kickers": "Kickers",
  "rules.kickers.text":
    "When two hands have the same name, their other cards decide. These are the kickers: compare them from the highest down, and the first that differs wins. Flushes and high cards are compared card by card in the same way. Hands tie only when every rank is the same.",
  "rules.kickers.wins": "A pair of threes with K-9-4 wins…",
  "rules.kickers.loses": "…against K-8-7: the kings tie, and 9 beats 8",
  "rules.joker.text":
    "The joker stands for any card that completes a straight or a flush. Otherwise it is an ace.",
  "rules.joker.straight": "It completes the best straight",
  "rules.joker.ace": "A pair with an ace, not three kings",
  "rules.joker.wheel": "A-2-3-4-5 is the second-best straight",
  "rules.winning": "Who wins",
  "rules.winning.text":
    "There is no banker: you are compared with every other player, five cards against five and two against two. Winning both, or winning one and tying the other, takes one bet from that player. One hand each, or two ties, is a draw.",
  "rules.opponent": "Against this opponent…",
  "rules.win": "…a win and a tie: one bet",
  "rules.draw": "…one hand each: a draw",
  "rules.special": "Special hands",
  "rules.special.text":
    "Three of a kind and everything above it is special. Win the five-card hand with one, and the pay table gives the bets that you take, by how your two cards did.",
  "rules.lowWins": "Two cards win",
  "rules.lowTies": "Two cards tie",
  "rules.lowLoses": "Two cards lose",
  "rules.noSpecial": "No special rule: every win is one bet.",
  "rules.table": "At the table",
  "rules.table.text":
    "You arrive as an observer. Take an empty seat and you play from the next round. Anyone seated may deal, and seat 1 sets the bet. If your time runs out, your hand is set by the house way, a casino's fixed method; twice in a row, and you lose your seat.",
  "rules.idle":
    "A seat is for playing. Once someone is waiting for one, a player who sits out or is short of chips loses theirs after two minutes, unless the operator has set another time. The seat shows the time left, and its chips go back to the wallet.",
  "rules.controls":
    "Click a card to select it, again to unselect it, or a second card to swap the two. You can also drag. With the keyboard on a card: the arrows move, Space or 1 to 7 selects, and H sets the house way.",
  "rules.fair": "A deal that you can check",
  "rules.fair.text":
    'First the players and the bet are locked. Only then does each browser cut the deck, by itself, with a random share, so nobody knows the cards beforehand. You are told if your share is left out. After any showdown, "Verify this round" shuffles and pays again in this page.',
  "rules.translation":
    "The Vietnamese text was written by a language model, apart from the names of the hands.",
};
