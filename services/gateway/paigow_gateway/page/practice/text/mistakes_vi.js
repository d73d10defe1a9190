/** @type {typeof import("./mistakes_en.js").mistakesEn} */
export const mistakesVi = {
  "kind.straight_or_flush_missed": "Bỏ lỡ Sảnh hoặc Thùng",
  "why.straight_or_flush_missed": "Bài này có Sảnh hoặc Thùng, và giữ nó lợi hơn cách bạn đã xếp.",
  "kind.straight_or_flush_kept": "Cố giữ Sảnh hoặc Thùng",
  "why.straight_or_flush_kept":
    "Ở đây giữ Sảnh hoặc Thùng không đáng: phá nó đi thì tính chung hai chi sẽ mạnh hơn.",
  "kind.straight_or_flush_choice": "Chọn sai Sảnh hoặc Thùng",
  "why.straight_or_flush_choice":
    "Bài này có nhiều cách xếp Sảnh hoặc Thùng. Cách nào cũng gần như chắc thắng chi năm lá, nên hãy xem mỗi cách để lại hai lá nào.",
  "kind.four_of_a_kind": "Xếp sai Tứ quý",
  "why.four_of_a_kind":
    "Tứ quý có thể giữ nguyên hoặc tách ra, tùy nó lớn hay nhỏ, được thưởng bao nhiêu, và không tách thì chi hai lá còn gì.",
  "kind.full_house": "Xếp sai Cù lũ",
  "why.full_house":
    "Hãy đưa đôi lớn nhất sang chi hai lá và giữ Xám chi ở chi năm lá. Chỉ giữ nguyên Cù lũ khi hai lá còn lại đã đủ mạnh.",
  "kind.three_of_a_kind_split": "Tách Xám chi khi nên giữ",
  "why.three_of_a_kind_split":
    "Ở đây nên giữ nguyên Xám chi: đưa một lá sang chi hai lá thì được ít mà mất nhiều.",
  "kind.three_of_a_kind_kept": "Giữ Xám chi khi nên tách",
  "why.three_of_a_kind_kept":
    "Ở đây nên tách Xám chi: đôi lớn như vậy vẫn thường thắng chi năm lá, còn lá thứ ba làm chi hai lá mạnh lên.",
  "kind.three_pair": "Xếp sai ba đôi",
  "why.three_pair":
    "Có ba đôi thì gần như luôn đưa đôi lớn nhất sang chi hai lá, vì chi năm lá vẫn còn Hai đôi.",
  "kind.two_pair_split": "Tách Hai đôi khi nên giữ",
  "why.two_pair_split":
    "Ở đây nên giữ cả Hai đôi: các lá lẻ đã đủ dùng cho chi hai lá, còn tách ra thì chi năm lá quá yếu.",
  "kind.two_pair_kept": "Giữ Hai đôi khi nên tách",
  "why.two_pair_kept": "Ở đây nên tách Hai đôi: mỗi chi một đôi thì dễ thắng cả hai chi hơn.",
  "kind.pair_broken": "Xé lẻ một đôi",
  "why.pair_broken": "Bạn đã xé một đôi, mỗi chi một lá. Để chung thì đôi thắng mọi bài Rác.",
  "kind.low_too_weak": "Chi hai lá quá yếu",
  "why.low_too_weak":
    "Lá lẻ lớn ít khi quyết định chi năm lá, nhưng thường quyết định chi hai lá. Hãy đưa lá lớn hơn sang đó.",
  "kind.high_too_weak": "Chi năm lá quá yếu",
  "why.high_too_weak":
    "Ở đây một lá trong chi hai lá nên nằm ở chi năm lá, vì nó giúp thắng khi phải so lá lẻ.",
  "kind.other": "Lỗi khác",
  "why.other": "Hãy so cách xếp của bạn với cách tốt nhất.",
};
