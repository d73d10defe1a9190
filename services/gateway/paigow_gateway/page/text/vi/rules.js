/** @type {typeof import("../en/rules.js").rules} */
export const rules = {
  rules: "Luật chơi",
  "rules.setting": "Bảy lá, hai chi",
  "rules.setting.text":
    "Mỗi người được chia bảy lá từ đáy bộ bài gồm 52 lá và một Joker, rồi xếp thành chi năm lá và chi hai lá. Chi năm lá phải lớn hơn chi hai lá.",
  "rules.legal": "Hợp lệ: Đôi 9 lớn hơn Rác K-Q",
  "rules.foul": "Binh lủng: chi hai lá lớn hơn",
  "rules.ranking": "Thứ tự các bộ, từ lớn đến nhỏ",
  "rules.ranking.text": "Chỉ so số, từ 2 đến A; không so chất. Chi hai lá chỉ có Đôi hoặc Rác.",
  "rules.kickers": "So lá lẻ",
  "rules.kickers.text":
    "Khi hai chi cùng tên, các lá còn lại quyết định. Đó là các lá lẻ: so lần lượt từ lớn đến nhỏ, đến lá đầu tiên khác nhau thì bên nào lớn hơn sẽ thắng. Thùng và Rác cũng so từng lá như vậy. Hai chi chỉ hòa khi mọi lá đều bằng nhau.",
  "rules.kickers.wins": "Đôi 3 kèm K-9-4 thắng…",
  "rules.kickers.loses": "…Đôi 3 kèm K-8-7: K bằng K, còn 9 lớn hơn 8",
  "rules.joker.text": "Joker thay cho lá bất kỳ để đủ Sảnh hoặc Thùng. Ngoài ra, Joker là lá Xì.",
  "rules.joker.straight": "Joker làm đủ Sảnh lớn nhất",
  "rules.joker.ace": "Đôi K kèm A, không phải Xám chi",
  "rules.joker.wheel": "A-2-3-4-5 là Sảnh lớn thứ nhì",
  "rules.winning": "Ai thắng",
  "rules.winning.text":
    "Không có nhà cái: bạn so bài với từng người, chi năm lá với chi năm lá, chi hai lá với chi hai lá. Thắng cả hai chi, hoặc thắng một chi và hòa chi kia, thì ăn của người đó một lần cược. Mỗi bên thắng một chi, hoặc hai chi đều bằng nhau, thì hòa.",
  "rules.opponent": "So với đối thủ này…",
  "rules.win": "…một thắng, một hòa: ăn một lần cược",
  "rules.draw": "…mỗi bên thắng một chi: hòa",
  "rules.special": "Bài đặc biệt",
  "rules.special.text":
    "Từ Xám chi trở lên là bài đặc biệt. Khi thắng chi năm lá bằng bài đặc biệt, bạn ăn số lần cược ghi trong bảng thưởng, tùy kết quả của chi hai lá.",
  "rules.lowWins": "Hai lá thắng",
  "rules.lowTies": "Hai lá hòa",
  "rules.lowLoses": "Hai lá thua",
  "rules.noSpecial": "Không có luật đặc biệt: thắng là ăn một lần cược.",
  "rules.table": "Tại bàn",
  "rules.table.text":
    "Khi mới vào, bạn là người xem. Ngồi vào ghế trống là bạn chơi từ ván sau. Ai đang ngồi cũng có thể chia bài, và ghế 1 đặt mức cược. Nếu hết giờ, bài được xếp theo kiểu sòng bài, một cách xếp cố định; hết giờ hai ván liền thì bạn mất ghế.",
  "rules.idle":
    "Ghế dành cho người muốn chơi. Khi có người chờ ghế, ai tạm nghỉ hoặc thiếu chip sẽ mất ghế sau hai phút, trừ khi quản trị viên đặt thời gian khác. Thời gian còn lại hiện ngay tại ghế, và chip được trả về ví.",
  "rules.controls":
    "Bấm một lá để chọn, bấm lại để bỏ chọn, hoặc bấm lá thứ hai để đổi chỗ. Bạn cũng có thể kéo thả. Khi dùng bàn phím trên lá bài: phím mũi tên để di chuyển, phím cách hoặc 1 đến 7 để chọn, phím H để xếp kiểu sòng bài.",
  "rules.fair": "Chia bài kiểm chứng được",
  "rules.fair.text":
    'Trước hết, người chơi và mức cược được chốt. Sau đó mỗi trình duyệt mới tự cắt bài bằng một số ngẫu nhiên, nên không ai biết trước bài. Bạn sẽ được báo nếu ván thiếu phần cắt của bạn. Sau khi lật bài, nút "Kiểm chứng ván này" sẽ xào và tính tiền lại ngay trong trang.',
  "rules.translation": "Phần tiếng Việt do mô hình ngôn ngữ viết, trừ tên các bộ bài.",
};
