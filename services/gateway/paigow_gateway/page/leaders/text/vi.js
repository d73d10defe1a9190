/** @type {typeof import("./en.js").en} */
export const vi = {
  empty: "Chưa có ai chơi ván nào.",
  noBots: "Máy không được xếp hạng.",
  you: "(bạn)",
  unranked: "Hãy chơi một ván để được xếp hạng.",
};
