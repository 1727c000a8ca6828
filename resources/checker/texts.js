// Every text, in English and then Chinese. {name} is filled in by `tr`.

const TEXTS = {
  title: ["Check your order", "核对你的订单"],
  otherLanguage: ["中文", "English"],
  private: ["This page runs on your phone alone. It sends nothing to anyone.", "核对只在你的手机上进行，不会上传任何内容。"],
  pasteFirst: ["Scan the square code on your card", "扫一扫战绩卡上的二维码"],
  pasteAnother: ["Check another order", "核对另一单"],
  pasteHint: ["Or paste the code, link or receipt that the streamer sent you.", "也可以把主播发给你的核验码、链接或凭证粘贴到这里。"],
  check: ["Check", "开始核对"],
  working: ["Opening the packs again… {n}", "正在重新拆包… {n}"],
  nothingPasted: ["Paste a code here first.", "请先把核验码粘贴到上面。"],

  titleOpen: ["Not checked yet", "还没有核对"],
  titleSame: ["Everything is as you saw it", "和你看到的全部一样"],
  titleDiffers: ["This is not the order that you saw", "这不是你看到的那一单"],
  titleVoided: ["This order was voided", "这一单已作废"],
  introSealed: [
    "Anyone can make a code. It is your order's only if everything below is as you saw it on the stream.",
    "核验码谁都能生成。只有下面每一项都和直播里一样，它才是你的那一单。"],
  introManual: [
    "These turtles came out of real bags and were entered by hand. This page checks the counting, but nothing about the bags.",
    "这一单拆的是实物，颜色由主播录入。本页只能核对有没有算错，不能证明包里装了什么。"],
  introPending: [
    "This order is not over, so its packs cannot be checked yet. Note the seal, and ask for the card when it ends.",
    "这一单还没拆完，暂时不能核对每一包。请记下封签，拆完后向主播要战绩卡。"],
  introVoided: [
    "This page cannot tell whether you were refunded, or whether anything will be sent. Ask the streamer if you do not know.",
    "本页看不出是否已退款、是否还会发货。不清楚的话请问主播。"],

  compare: ["Is this what you saw?", "和直播里看到的一样吗？"],
  typeNumber: ["Type the lucky number that you gave. Take it from your own message, not from the card.", "输入你报的幸运数字。请照你自己发的消息填，不要照战绩卡抄。"],
  gaveNone: ["I gave none", "我没报"],
  numberSame: ["✓ The same as in this code.", "✓ 和核验码里的一样。"],
  numberDiffers: ["Not the same: this code has {phrase}.", "不一样：核验码里是 {phrase}。"],
  numberMissing: ["Not the same: this code has no lucky number.", "不一样：核验码里没有幸运数字。"],
  compareHint: ["Tick each line that is the same as on the stream or in your screenshot.", "对照直播画面或你的截图，一样的就打勾。"],
  sealCheck: ["Seal: the picture and the 24 large characters", "封签：图案和 24 位大字"],
  wishes: ["Your wish", "你的许愿色"],
  phrase: ["Your phrase", "你的口令"],
  none: ["None", "没有"],
  packs: ["Packs bought", "购买包数"],
  packCount: ["{n} packs", "{n} 包", "1 pack"],
  topUp: ["+{packs} after pack {after}", "第 {after} 包之后加 {packs} 包"],
  topUpFirst: ["+{packs} before the first pack", "开拆前加 {packs} 包"],
  start: ["Left from your last order, and where", "上一单留下的乌龟和位置"],
  emptyTable: ["None: an empty table", "没有，从空桌开始"],
  stopped: ["Voided", "作废"],
  stoppedAfter: ["After {n} packs", "拆了 {n} 包之后", "After 1 pack"],
  rewards: ["Bonus packs for each award", "每种奖励加几包"],
  deal: ["Deal, cap and prizes", "优惠、封顶和奖品"],
  chances: ["Colours and chances, in this order", "颜色和概率，顺序也要一样"],
  differs: ["Something is different", "有一项不一样"],
  compareAgain: ["Compare again", "重新对照"],
  verdictOpen: ["Nothing is confirmed until you have compared every line.", "每一项都对照过，才算核对完。"],
  verdictDiffers: [
    "Do not rely on the count below. Keep the card and your screenshots, and ask the streamer for the card of your order. If that differs too, ask the platform for a refund.",
    "下面的数量不能作数。请保存战绩卡和截图，向主播要你那一单的战绩卡；如果还是不一样，向平台申请售后。"],
  verdictSealed: [
    "Then {n} is the right number of turtles for this order. If you were told another number, show the streamer this page.",
    "那么这一单就应该是 {n} 只。如果主播报的不是这个数，请把本页给主播看。"],
  verdictManual: ["Then the turtles as entered were counted right: {n}. Only the stream shows what was in the bags.", "那么按录入的颜色，{n} 只没有算错。包里装了什么，只能看直播回放。"],
  verdictPending: ["Then the turtles so far were counted right: {n}. Check the card when the order ends.", "那么目前的 {n} 只没有算错。拆完后请再核对战绩卡。"],
  verdictVoided: [
    "The packs below were opened before it was voided. Ask the streamer about your refund.",
    "下面是作废之前拆开的包。退款的事请问主播。"],

  noTable: ["No table: two of a colour pair at once", "不摆桌：同色两只立即对碰"],
  crossingAll: ["Lines that cross are all paid", "交叉的连线都算"],
  crossingFirst: ["Of lines that cross, one is paid", "交叉的连线只算一条"],
  familyClears: ["A full family also pays a clear", "全家福同时算清台"],
  familyAlone: ["A full family does not pay a clear too", "全家福不另算清台"],
  dealFree: ["{n} free packs", "赠送 {n} 包", "1 free pack"],
  dealWishes: ["Up to {n} wishes", "最多许愿 {n} 种颜色"],
  dealMinimum: ["At least {n} turtles", "保底 {n} 只"],
  dealMaximum: ["At most {n} turtles for {packs} bought, which is {extra} bonus packs", "买 {packs} 包封顶 {n} 只，即最多加 {extra} 包"],
  dealCap: ["Awards add at most {n} packs", "封顶：奖励最多加 {n} 包", "Awards add at most 1 pack"],
  prizeAward: ["{name} for each: {award}", "每次{award}送{name}"],
  prizeTurtles: ["{name} at {n} turtles", "拆满 {n} 只送{name}"],
  lucky: ["Lucky", "许愿"],
  hidden: ["Hidden turtle", "隐藏款"],
  pair: ["Pair", "对碰"],
  line: ["Three in a row", "三连"],
  family: ["Full family", "全家福"],
  clear: ["Table cleared", "清台"],
  free: ["Free packs", "赠包"],
  minimum: ["Guarantee", "保底"],
  cappedAward: [" (capped)", "（已封顶）"],

  replay: ["Pack by pack", "一包一包回放"],
  back: ["Back", "上一包"],
  forward: ["Next", "下一包"],
  play: ["▶ Play", "▶ 播放"],
  pause: ["Pause", "暂停"],
  position: ["Pack", "第几包"],
  beforeFirst: ["Before the first pack", "还没开拆"],
  step: ["Pack {n}: {colour}", "第 {n} 包：{colour}"],
  left: ["{n} packs left", "还剩 {n} 包", "1 pack left"],

  haulOwed: ["What you should get", "你应得的乌龟"],
  haulOpen: ["What this code gives", "按这些内容算出的结果"],
  haulVoided: ["Opened before it was voided", "作废前拆出的乌龟"],
  turtles: ["turtles", "只", "turtle"],
  unconfirmed: ["Not confirmed: compare every line of step 1 first.", "尚未确认：请先完成第 1 步的对照。"],
  notYours: ["Not confirmed: something differs from what you saw.", "不能作数：有内容和你看到的不一样。"],
  voided: ["Voided: these may not be sent.", "已作废：这些不一定发货。"],
  sum: ["{bought} bought + {bonus} bonus", "购买 {bought} 包 + 加包 {bonus} 包"],
  unfinished: ["Not finished: {n} not opened.", "没有拆完：还有 {n} 包未拆。"],
  capped: ["The order reached its cap, so its last awards added fewer packs or none.", "这一单已封顶，最后几次奖励少加或不再加包。"],
  drawnWith: ["Drawn with the lucky number {phrase}", "按幸运数字 {phrase} 拆出"],
  prizes: ["Prizes: {list}", "奖品：{list}"],

  meaning: ["Good to know", "需要留意"],
  claimSealed: [
    "If you saw the seal first and then gave a number that nobody could guess, the streamer could not choose your turtles. Give a new number each time.",
    "如果你先看到封签，再报一个别人猜不到的数字，主播就无法挑选你的结果。每次请换一个数字。"],
  claimNoNumber: [
    "This order has no lucky number, so the streamer could have known the result beforehand. Next time, give six digits after you see the seal.",
    "这一单没有幸运数字，主播有可能事先知道结果。下次请在看到封签之后报六位数字。"],
  claimPhrase: [
    "Characters that look alike would give the streamer a choice of results for a phrase. Next time, give six digits.",
    "口令里长得相似的字符会给主播留下挑选结果的余地。下次请报六位数字。"],
  claimVoid: [
    "A streamer could look ahead and void a good order. If yours is voided and you did not ask for it, ask why.",
    "主播仍有可能提前看到结果，再把好的一单作废。如果你没要求却被作废，请问清原因。"],
  claimCounted: ["Compare the packs above with the stream's recording. This page knows only what was entered.", "请把上面的每一包和直播回放对一遍。本页只知道录入了什么。"],
  claimHost: [
    "A seller could change her own copy of this page. If in doubt, paste the code into a copy from someone else.",
    "卖家有可能改动自己放的页面。不放心的话，把核验码粘贴到别处的核验页面再试一次。"],

  insecure: [
    "Browsers let only secure pages do this check, and this one came over plain http. Open the address with https://, or save the page and open the file.",
    "浏览器只允许安全的页面进行核对，而本页是通过 http 打开的。请把地址改成 https:// 开头，或把页面保存下来再打开。"],
  damaged: ["This code is damaged or incomplete. Scan the card again, or ask the streamer to send it again.", "这个核验码不完整或已损坏。请重新扫码，或请主播再发一次。"],
  noCode: ["There is no code in this. A code begins with TB1- or TB2-, and is in the QR code on your card.", "这段内容里没有核验码。核验码以 TB1- 或 TB2- 开头，在战绩卡的二维码里。"],
  several: ["There are {n} codes here. Choose the one to check.", "这里有 {n} 个核验码，请选择要核对的那一个。"],
  choice: ["Seal {seal}… · {packs}", "封签 {seal}… · {packs}"],
  damagedReceipt: ["This receipt is damaged or incomplete. Ask the streamer to send it again.", "这份凭证不完整或已损坏。请主播再发一次。"],
  tooLarge: ["This is too long to be an order's code or receipt.", "内容太长，不是一单的核验码或凭证。"],
  newer: ["This comes from a newer Turtlebox. Use a newer copy of this page.", "它来自更新版本的 Turtlebox，请使用新版的核验页面。"],
  wrongSeal: [
    "This receipt does not hold: it does not belong to its own seal. Keep it, and ask the streamer or the platform.",
    "这份凭证对不上：内容和封签不符。请保存好，向主播或平台询问。"],
  wrongDraws: [
    "This receipt does not hold: opening its packs again gives other turtles. Keep it, and ask the streamer or the platform.",
    "这份凭证对不上：重新拆一遍，拆出的乌龟不一样。请保存好，向主播或平台询问。"],
  wrongCount: [
    "This receipt does not hold: its awards or totals are miscounted. Keep it, and ask the streamer or the platform.",
    "这份凭证对不上：奖励或总数算得不对。请保存好，向主播或平台询问。"],
  endless: ["This order has not ended after {n} packs. Its rules may never end.", "这一单拆了 {n} 包还没有结束，它的玩法可能永远拆不完。"],
  keepGoing: ["Keep opening", "继续拆"],
};

const BUILT_IN = new Map([
  ["red", ["Red", "红色", "#e8383d"]],
  ["orange", ["Orange", "橙色", "#ff8a1f"]],
  ["yellow", ["Yellow", "黄色", "#ffd629"]],
  ["green", ["Green", "绿色", "#3fb950"]],
  ["cyan", ["Cyan", "青色", "#2fd3d0"]],
  ["blue", ["Blue", "蓝色", "#2f74ec"]],
  ["purple", ["Purple", "紫色", "#9450e0"]],
  ["pink", ["Pink", "粉色", "#ff94c2"]],
  ["brown", ["Brown", "棕色", "#8f5a33"]],
  ["white", ["White", "白色", "#f6f3ec"]],
]);

let chinese = navigator.language.startsWith("zh");

/** A text's third form, if any, is the English for an `n` of 1. */
function tr(key, values = {}) {
  const [english, inChinese, singular] = TEXTS[key];
  const text = chinese ? inChinese : (values.n === 1 && singular) || english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString("en"));
}

function colourName(colour) {
  const builtIn = BUILT_IN.get(colour.builtIn);
  return builtIn ? builtIn[Number(chinese)] : colour.name;
}

/** A refusal, worded when it is shown so that it follows the language. */
class Problem extends Error {
  constructor(key, values) {
    super(key);
    this.key = key;
    this.values = values;
  }
}
