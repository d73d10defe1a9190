/** @type {typeof import("../en/fairness.js").fairness} */
export const fairness = {
  "cut.cutting": "Đang cắt bài",
  "cut.spoken": "Mức cược đã chốt, mọi người đang cắt bài.",
  "cut.waitingFor": "Mức cược đã chốt. Chờ {name} cắt bài, tối đa {seconds} giây.",
  "cut.waiting": "Mức cược đã chốt. Chờ mọi người cắt bài, tối đa {seconds} giây.",
  "cut.done": "Đã cắt bài.",
  "cut.doneWithout": "Bài được chia mà không có phần cắt của {names}.",
  "cut.count": "{count}/{of} đã cắt",
  "cut.tally": "Số ván không có bằng chứng về phần cắt của bạn: {leftOut} trên {rounds}.",
  "cut.fate.late":
    "Phần cắt của bạn đã được gửi nhưng không được dùng. Có thể do mạng chậm, cũng có thể do máy chủ chọn bộ bài.",
  "cut.fate.unsent":
    "Ván này thiếu phần cắt của bạn: trình duyệt này không trả lời bản chốt trước khi chia.",
  "cut.fate.foreign":
    "Ván này thiếu phần cắt của bạn: bản chốt ghi một cam kết mang tên bạn mà trình duyệt này không biết. Điều đó bình thường nếu bạn còn chơi trên thiết bị khác.",
  "cut.fate.uncommitted":
    "Ván này thiếu phần cắt của bạn: khi ván bắt đầu, bàn chưa có cam kết nào của bạn.",
  "cut.fate.skipped":
    "Ván này thiếu phần cắt của bạn: bài được chia mà không cắt, dù bạn đã cam kết. Máy chủ có thể đã biết trước bài.",
  "cut.fate.off": "Máy chủ này đang tắt việc cắt bài, nên có thể đã biết trước bài.",
  "cut.fate.unseen":
    "Trình duyệt này không trả lời bản chốt nào của ván này, nên không gửi phần cắt. Điều đó bình thường nếu nó không ở bàn lúc cắt bài.",
  "cut.report.secondLock":
    "Máy chủ đã ký hai bản chốt khác nhau cho ván này, nhờ đó có thể chia lại. Bản thứ hai không nhận được phần cắt của bạn. Các biên nhận là bằng chứng.",
  "cut.report.badSignature": "Chữ ký của bản chốt bị sai, nên phần cắt của bạn không được gửi.",
  "cut.report.unknownKey":
    "Bản chốt được ký bằng khóa mà máy chủ không công bố, nên phần cắt của bạn không được gửi.",
  "cut.report.wrongLock":
    "Máy chủ đòi phần cắt của bạn bằng một bản chốt không thuộc ván sắp chia ở bàn này. Yêu cầu đã bị từ chối.",
  "cut.report.wrongCutters":
    "Bản chốt ghi một người cắt không chơi ván này, hoặc ghi trùng hay sai thứ tự, nhờ đó máy chủ có thể chọn bộ bài. Yêu cầu đã bị từ chối.",
  "cut.report.spentShare":
    "Bản chốt đòi một phần cắt mà bạn đã tiết lộ cho bản chốt khác. Yêu cầu đã bị từ chối.",
  "cut.report.askedEarly":
    "Máy chủ đòi phần cắt kế tiếp của bạn ngay lúc xếp bài, khi chưa có bản chốt. Yêu cầu đã bị từ chối.",
  "cut.report.vanished":
    "Máy chủ đã chốt ván này rồi bỏ đi, không chia và không ghi lại. Có thể máy chủ đã xem bài trước.",
  "cut.report.contradicted": "Ván này không được chia đúng như bản chốt mà máy chủ đã ký.",
  "cut.report.unsound":
    'Lần xào bài, tiền thắng thua hoặc biên nhận bị sai. Hãy xem "Kiểm chứng ván này".',
  "cut.report.voided":
    "Ván này đã chốt rồi bị hủy, như khi khôi phục dữ liệu hoặc mất khóa. Không ai mất hay được chip.",
  "cut.report.lost":
    "Máy chủ báo đã được khôi phục từ bản sao lưu sau khi chốt ván này, và trình duyệt này chưa thấy kết quả của ván.",
  "cut.report.unfinished":
    "Phần cắt của bạn đã được gửi, nhưng trình duyệt này không lấy được kết quả của ván. Có thể do ván bị hủy hoặc sự cố, cũng có thể do máy chủ bỏ bộ bài không vừa ý.",
  "cut.report.otherCards":
    "Bạn đã nhận hai tay bài khác nhau cho ván này. Có thể do khôi phục dữ liệu, cũng có thể do máy chủ chia lại.",
  "cut.report.unknownVersion":
    "Ván này dùng phiên bản xào bài hoặc luật mà trang này không biết, nên không kiểm chứng được. Có thể do bản phát hành mới hơn: hãy tải lại trang.",
  "cut.report.more": "Còn {count} báo cáo nữa.",
  "cut.report.download": "Tải biên nhận",
  "cut.report.dismiss": "Bỏ qua",
  verify: "Kiểm chứng ván này",
  "verify.download": "Tải về",
  "verify.passed": "Đạt:",
  "verify.failed": "Không đạt:",
  "verify.unchecked": "Chưa kiểm tra:",
  "verify.summary.passed": "Ván này được chia đúng.",
  "verify.summary.unchecked": "Không thấy sai sót, nhưng chưa kiểm tra được hết.",
  "verify.summary.failed": "Ván này có sai lệch. Hãy tải về để làm bằng chứng.",
  "verify.seedPassed": "Mã gốc khớp với mã băm mà trình duyệt này đã thấy trước khi chia.",
  "verify.seedFailed":
    "Mã gốc không khớp với mã băm mà trình duyệt này đã thấy. Chỉ việc khôi phục dữ liệu hoặc mất khóa, có ghi trong nhật ký, mới giải thích được điều này.",
  "verify.seedSeenLate":
    "Mã gốc khớp với mã băm, nhưng trình duyệt này chỉ thấy mã băm sau khi chia.",
  "verify.seedReplaced":
    "Máy chủ đã thay mã gốc của ván này trước khi chia, như khi khôi phục dữ liệu hoặc mất khóa. Mã gốc mới khớp với mã băm của nó.",
  "verify.seedUnseen":
    "Trình duyệt này không lưu mã băm của mã gốc, nên không biết mã gốc được chọn lúc nào.",
  "verify.entropyPassed": "Số ngẫu nhiên bạn gửi đã được đưa vào lần xào bài.",
  "verify.entropyFailed": "Số ngẫu nhiên bạn gửi đã bị bỏ khỏi lần xào bài.",
  "verify.entropyOfOthers":
    "Trình duyệt này không ghi nhận số ngẫu nhiên nào của bạn trong lần xào này.",
  "verify.entropyNone":
    "Lần xào này không có số ngẫu nhiên của người chơi nào: chỉ do máy chủ quyết định.",
  "verify.shufflePassed": "Xào lại ngay trong trang này cho ra đúng bài của từng người.",
  "verify.shuffleFailed": "Xào lại ngay trong trang này cho ra bài khác với bài đã lật.",
  "verify.shuffleUnknown": "Trang này không biết phiên bản xào bài của ván này.",
  "verify.handPassed": "Bài của bạn đúng là bài được chia, và đúng như bạn đã xếp.",
  "verify.cardsPassed": "Bài của bạn đúng là bài được chia.",
  "verify.handFailed": "Bài của bạn khác với bài bạn được chia và đã xếp.",
  "verify.handUnseen": "Trình duyệt này không lưu bài bạn được chia.",
  "verify.receiptPassed": "Biên nhận ghi đúng mã gốc, các lá bài và kết quả này.",
  "verify.receiptFailed":
    "Biên nhận khác với ván đang hiển thị, hoặc khác với biên nhận trình duyệt này đã lưu.",
  "verify.summary.leftOut": "Không thấy sai sót, nhưng ván này thiếu phần cắt của bạn.",
  "verify.lockPassed":
    "Người chơi, mức cược, mã gốc và các phần cắt đúng như bản chốt trình duyệt này đã lưu.",
  "verify.lockFailed": "Ván này khác với bản chốt trình duyệt này đã lưu.",
  "verify.lockUnseen": "Trình duyệt này không lưu bản chốt nào của ván này.",
  "verify.sharePassed":
    "Phần cắt của bạn, chỉ được tiết lộ sau khi chốt, đã được đưa vào lần xào bài.",
  "verify.shareFailed": "Máy chủ báo đã nhận phần cắt của bạn, nhưng lần xào bài không có nó.",
  "verify.payoutPassed":
    "So bài lại ngay trong trang này cho ra đúng tiền thắng thua của từng người.",
  "verify.payoutFailed": "Số chip đã trả không đúng với luật cho các bộ bài này.",
  "verify.payoutUnknown": "Trang này không biết phiên bản luật của ván này.",
  "verify.signaturePassed": "Các biên nhận của ván này được ký bằng khóa của nhà vận hành.",
  "verify.signatureFailed": "Có biên nhận sai chữ ký, nên biên nhận đó không chứng minh được gì.",
  "verify.signatureUnknown": "Có biên nhận được ký bằng khóa mà trình duyệt này chưa thấy.",
  "tree.waiting": "Đang tìm ván này trong lịch sử đã ký của máy chủ…",
  "tree.proved": "Ván này có trong lịch sử chung mà nhà vận hành đã ký.",
  "tree.unanswered": "Máy chủ không đưa ra bằng chứng rằng ván này có trong lịch sử đã ký.",
  "tree.absent":
    "Có ván chưa nằm trong lịch sử đã ký. Thường chỉ mất tối đa 10 giây; nếu kéo dài, hãy báo cho nhà vận hành.",
  "tree.lost":
    "Có ván chơi trước lần khôi phục không nằm trong lịch sử đã ký. Có thể ván đó đã mất khi khôi phục.",
  "tree.false": "Bằng chứng của máy chủ rằng ván có trong lịch sử đã ký là sai.",
  "tree.first": "Trình duyệt này đã lưu mốc của lịch sử đó để đối chiếu những lần sau.",
  "tree.extends": "Lịch sử đó nối tiếp đúng lịch sử mà trình duyệt này thấy lần trước.",
  "tree.restored":
    "Máy chủ đã bắt đầu một lịch sử mới kể từ lần trình duyệt này xem trước, như vẫn làm sau khi khôi phục.",
  "tree.forked":
    "Nhà vận hành đã ký một lịch sử không nối tiếp lịch sử mà trình duyệt này từng thấy. Tệp tải về có cả hai.",
  "tree.unsigned": "Lịch sử của máy chủ không được ký bằng khóa của nhà vận hành.",
  "verify.share": "Phần cắt của bạn",
  "verify.key": "Khóa của nhà vận hành",
  "verify.limits":
    'Trang này và khóa đều do chính máy chủ chia bài cung cấp. Để kiểm tra độc lập, hãy tải ván về và chạy "paigow audit verify".',
  "verify.seedHash": "Mã băm trình duyệt đã thấy",
  "verify.seed": "Mã gốc",
  "verify.entropy": "Số ngẫu nhiên của bạn",
};
