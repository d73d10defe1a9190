import { mistakesVi } from "./mistakes_vi.js";

/** @type {typeof import("./en.js").en} */
export const vi = {
  ...mistakesVi,
  lead: "Không cần ghế, không mất chip, không tính giờ. Kết quả không được lưu lại.",
  sources: "Chọn bài luyện",
  "source.new": "Bài mới",
  "source.today": "Bài trong ngày",
  "source.mine": "Lỗi của bạn",
  "about.new": "Một dạng bài mà nhiều người hay xếp sai.",
  "about.today": "Ngày {day}, mọi người cùng xếp bài này.",
  "about.own": "Bạn đã xếp sai bài này lúc {when} (bài {number}/{count}).",
  "about.kind": "Hãy cẩn thận: dạng bài này không phải lúc nào cũng xếp giống nhau.",
  practising: "Đang luyện: {kind}",
  check: "Kiểm tra",
  next: "Bài tiếp theo",
  more: "Luyện bài mới",
  tomorrow: "Bài của ngày tiếp theo sẽ có lúc {when}.",
  "mine.none":
    "Bạn chưa có lỗi nào để xem lại. Những bài bạn xếp sai ở bàn không có gợi ý sẽ hiện ở đây.",
  "mine.done": "Bạn đã xem lại hết các lỗi gần đây.",
  gaveUp: "Tính trung bình, cách xếp của bạn mất {bets} lần cược với mỗi đối thủ.",
  almost: "Cách xếp của bạn kém cách tốt nhất chưa đến 0,001 lần cược.",
  special: "{hand} là bài đặc biệt, được thưởng thêm theo bảng thưởng này.",
  yours: "Cách xếp của bạn",
  best: "Cách xếp tốt nhất",
  worth: "Trung bình {bets} lần cược với mỗi đối thủ",
  "house.best": "Kiểu sòng bài cũng xếp ra cách tốt nhất.",
  "house.gaveUp": "Với bài này, kiểu sòng bài mất {bets} lần cược.",
  score: "Đã xếp đúng {best}/{hands} bài",
  keys: "Dùng bàn phím: khi đang ở một lá bài, gõ hai vị trí từ 1 đến 7 để đổi chỗ.",
};
