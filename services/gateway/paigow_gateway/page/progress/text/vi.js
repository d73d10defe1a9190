/** @type {typeof import("./en.js").en} */
export const vi = {
  empty:
    "Bạn chưa chơi ván nào. Sau ván đầu tiên, trang này sẽ cho thấy số thắng thua, độ may rủi và các lỗi của bạn.",
  catchingUp: "Các ván cũ vẫn đang được tính.",
  luck: "May rủi",
  rated: "Số bài được chấm",
  bestShare: "Xếp đúng",
  gaveUp: "Số lần cược mất mỗi bài",
  chips: "Thắng thua và may rủi",
  "chips.about":
    "May rủi là số chip bài của bạn sẽ thắng hay thua nếu ai cũng xếp theo cách tốt nhất. Khoảng cách giữa hai đường là do cách xếp của bạn và của đối thủ.",
  "chips.cost": "Ước tính các lỗi của bạn làm bạn mất {chips} chip.",
  "chips.chart":
    "Biểu đồ cộng dồn từ {from} đến {to}. Thắng thua hiện là {winnings}, may rủi là {luck}.",
  "chips.none": "Bạn chưa chơi ván nào ăn chip.",
  accuracy: "Độ chính xác",
  "accuracy.about":
    "Số lần cược mà cách xếp của bạn mất với mỗi đối thủ so với cách tốt nhất. Con số này không phụ thuộc may rủi, và 0 là hoàn hảo. Chỉ chấm những bài bạn tự xếp ở bàn không có gợi ý.",
  "accuracy.chart": "Biểu đồ số lần cược mất mỗi bài: {first} vào {from}, và {last} vào {to}.",
  "accuracy.none": "Bạn chưa có bài nào được chấm.",
  steps: "Mỗi điểm là một ngày bạn có chơi; xa hơn về trước là một tháng hoặc một năm.",
  start: "Bắt đầu",
  table: "Xem số liệu dạng bảng",
  when: "Thời gian",
  mistakes: "Những lỗi tốn kém nhất của bạn",
  "mistakes.none": "Bạn chưa mắc lỗi nào.",
  "mistakes.total": "{count} bài · mất {bets} lần cược",
  "mistakes.rounds": "Các ván gần nhất",
  practise: "Luyện",
  "practise.kind": "Luyện: {kind}",
};
