/** The English for the kinds of mistake: a name for each, and what to do instead. */
export const mistakesEn = {
  "kind.straight_or_flush_missed": "Passing up a straight or flush",
  "why.straight_or_flush_missed":
    "These cards make a straight or a flush, and playing it is worth more than what you kept instead.",
  "kind.straight_or_flush_kept": "Clinging to a straight or flush",
  "why.straight_or_flush_kept":
    "The straight or flush costs too much here: giving it up makes the two hands better together.",
  "kind.straight_or_flush_choice": "The wrong straight or flush",
  "why.straight_or_flush_choice":
    "There is more than one straight or flush. Nearly any will win the five cards, so look at the two that each leaves.",
  "kind.four_of_a_kind": "Misplaying four of a kind",
  "why.four_of_a_kind":
    "Four of a kind can stay whole or be split. It depends on its rank, on what it pays, and on the two cards that you have without it.",
  "kind.full_house": "Misplaying a full house",
  "why.full_house":
    "Make the two-card hand of your best pair, and keep the three together. A full house stays whole only if two strong cards are left beside it.",
  "kind.three_of_a_kind_split": "Splitting three of a kind",
  "why.three_of_a_kind_split":
    "Keep the three together here: as three of a kind they win more than one of them adds to the two cards.",
  "kind.three_of_a_kind_kept": "Keeping three of a kind whole",
  "why.three_of_a_kind_kept":
    "Split the three here: a pair this high still wins most five-card hands, and the third card lifts your two.",
  "kind.three_pair": "Misplaying three pair",
  "why.three_pair":
    "With three pair, the highest nearly always makes the two-card hand, since the other two are still two pair.",
  "kind.two_pair_split": "Splitting two pair",
  "why.two_pair_split":
    "Keep both pairs together here: your single cards make a good enough two, and one pair alone leaves the five too weak.",
  "kind.two_pair_kept": "Keeping two pair together",
  "why.two_pair_kept":
    "Split the pairs here: with one in each hand, you have a better chance of winning both.",
  "kind.pair_broken": "Breaking up a pair",
  "why.pair_broken":
    "A pair was parted, with one card in each hand. Together they beat any high card.",
  "kind.low_too_weak": "Too weak a two-card hand",
  "why.low_too_weak":
    "High single cards seldom decide the five-card hand, and often decide the two. Put better ones there.",
  "kind.high_too_weak": "Too weak a five-card hand",
  "why.high_too_weak":
    "Here one of your two cards does more in the five-card hand, where it decides close contests.",
  "kind.other": "Another kind of mistake",
  "why.other": "Compare your setting with the best one.",
};
