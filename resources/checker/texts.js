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

  introSealed: [
    "A seal fixes an order’s packs before the first is opened. This page has opened them again by itself, so you can see whether the stream showed you the same.",
    "封签在开拆之前就定下了每一包。这个页面把它们独立重拆了一遍，你可以看看和直播里是不是一样。"],
  introManual: [
    "These turtles came out of real bags and were entered by hand. This page can check the counting, but nothing about the bags.",
    "这一单拆的是实物袋，颜色由主播手动录入。本页只能核对有没有算错，不能证明袋子里装了什么。"],
  introPending: [
    "This order is not over, so its packs cannot be checked yet. Note the seal, and ask for the card when it ends.",
    "这一单还没拆完，暂时不能核对每一包。请记下封签，拆完后向主播要战绩卡。"],

  compare: ["Is this what you saw?", "和直播里看到的一样吗？"],
  compareHint: ["Compare with the stream or your screenshot, and tick each line that is the same.", "对照直播画面或你的截图，一样的就打勾。"],
  seal: ["Seal", "封签"],
  sealCheck: ["This picture and the 24 large characters", "上面的图案和 24 位大字"],
  wishes: ["Your wish", "你许愿的颜色"],
  number: ["Your lucky number", "你的幸运数字"],
  phrase: ["Your phrase", "你的口令"],
  none: ["None", "没有"],
  packs: ["Packs bought", "购买包数"],
  packCount: ["{n} packs", "{n} 包", "1 pack"],
  topUps: ["Packs added later", "中途加单"],
  topUp: ["+{packs} after pack {after}", "第 {after} 包之后加 {packs} 包"],
  topUpFirst: ["+{packs} before the first pack", "开拆前加 {packs} 包"],
  start: ["Left from your last order", "上一单留下的乌龟"],
  stopped: ["Voided", "作废"],
  stoppedAfter: ["After {n} packs", "拆了 {n} 包之后", "After 1 pack"],
  rules: ["Rules", "玩法"],
  rulesCheck: ["Those of the stream's rule card", "和直播间公示的一致"],
  showRules: ["Show this order's rules", "查看这一单的玩法"],
  verdictOpen: [
    "If any line differs, this is not the order that you saw. Keep your screenshots, and ask the streamer or the platform.",
    "只要有一项不一样，这就不是你看到的那一单。请保存截图，向主播或平台询问。"],
  verdictSealed: ["All the same? Then {n} is the right number of turtles for this order.", "全部一样，那么这一单就应该是 {n} 只。"],
  verdictCounted: ["All the same? Then the turtles so far were counted right: {n}.", "全部一样，那么目前的 {n} 只没有算错。"],

  noTable: ["No table: two of a colour pair at once", "不摆盘：同色两只立即对碰"],
  crossing: ["Lines that cross are all paid", "交叉的连线都算"],
  familyClears: ["A full family also pays a clear", "全家福同时算清台"],
  chances: ["Chances, in order: {list}", "各色概率（按顺序）：{list}"],
  dealFree: ["{n} free packs", "赠送 {n} 包", "1 free pack"],
  dealWishes: ["Up to {n} wishes", "最多许愿 {n} 种颜色"],
  dealMinimum: ["At least {n} turtles", "保底 {n} 只"],
  dealCap: ["At most {n} packs can be won", "封顶：最多赢 {n} 包"],
  prizeAward: ["{name} for each: {award}", "每次{award}送{name}"],
  prizeTurtles: ["{name} at {n} turtles", "拆满 {n} 只送{name}"],
  lucky: ["Lucky", "许愿"],
  hidden: ["Hidden turtle", "隐藏款"],
  pair: ["Pair", "对碰"],
  line: ["Three in a row", "三连"],
  family: ["Full family", "全家福"],
  clear: ["Table cleared", "清台"],
  free: ["Free packs", "赠包"],
  minimum: ["Minimum", "保底"],

  replay: ["Pack by pack", "一包一包回放"],
  back: ["Back", "上一包"],
  forward: ["Next", "下一包"],
  play: ["▶ Play", "▶ 播放"],
  pause: ["Pause", "暂停"],
  position: ["Pack", "第几包"],
  beforeFirst: ["Before the first pack", "还没开拆"],
  step: ["Pack {n}: {colour}", "第 {n} 包：{colour}"],
  left: ["{n} packs left", "还剩 {n} 包", "1 pack left"],

  haul: ["What you should get", "你应得的乌龟"],
  turtles: ["turtles", "只", "turtle"],
  sum: ["{bought} bought + {bonus} won or given", "购买 {bought} 包 + 加包 {bonus} 包"],
  unfinished: ["Not finished: {n} not opened.", "没有拆完：还有 {n} 包未拆。"],
  voided: ["This order was voided.", "这一单已作废。"],
  prizes: ["Prizes: {list}", "奖品：{list}"],

  meaning: ["What this proves, and what it does not", "能证明什么，不能证明什么"],
  claimSealed: [
    "If you saw the seal first and gave your lucky number afterwards, the streamer could not choose your turtles.",
    "如果你先看到封签、之后才报出幸运数字，主播就无法挑选你的结果。"],
  claimGuessable: [
    "A number that is easy to guess, such as 888 or the one you always give, protects you less.",
    "容易猜到的数字（比如 888，或你每次都报的那个）保护作用较弱。"],
  claimNoNumber: [
    "This order has no lucky number, so it proves less: the streamer could have known the result when the seal was made. Next time, give a number after you see the seal.",
    "这一单没有幸运数字，证明力较弱：主播在封签时就可能知道结果。看到封签之后再报一个数字会更可靠。"],
  claimPhrase: [
    "This order has a phrase in place of a number, so it proves less: characters that look alike would give the streamer a choice of results.",
    "这一单用的是口令而不是数字，证明力较弱：长得相似的字符会给主播留下挑选结果的余地。"],
  claimTopUps: [
    "When packs were added changes the result, and a streamer who knew the packs could choose that moment.",
    "加单的时机会影响结果；如果主播事先知道每一包，就可能挑选时机。"],
  claimVoid: [
    "Once you have given your number, the streamer could look ahead in her records or a backup, and void a good order. The stream shows how many orders were voided.",
    "你报出数字之后，主播仍可能从账本或备份里提前看到结果，再把好的一单作废。直播间会显示本场作废了几单。"],
  claimDigits: [
    "The stream shows the seal's first 24 characters. Making two seals that share them takes about 2⁴⁸ tries: costly, but possible.",
    "直播里只显示封签的前 24 位。造出前 24 位相同的两个封签大约要试 2⁴⁸ 次：代价很高，但并非不可能。"],
  claimCounted: ["The packs won follow from the turtles as listed. Nothing here shows that the turtles themselves were fair.", "加包数是按所列的乌龟算出来的，但不能证明乌龟本身没有被挑选过。"],
  claimHost: [
    "A copy of this page that the seller hosts proves less than the project's own, or one that you saved yourself: it could have been changed.",
    "卖家自己托管的页面可能被改动过，不如项目官方的页面或你自己保存的副本可信。"],

  insecure: [
    "Browsers let only secure pages do this check, and this one came over plain http. Open the address with https://, or save the page and open the file.",
    "浏览器只允许安全的页面进行核对，而本页是通过 http 打开的。请把地址改成 https:// 开头，或把页面保存下来再打开。"],
  damaged: ["This code is damaged or incomplete. Scan the card again, or ask the streamer to send it again.", "这个核验码不完整或已损坏。请重新扫码，或请主播再发一次。"],
  damagedReceipt: ["This receipt is damaged or incomplete ({key}). Ask the streamer to send it again.", "这份凭证不完整或已损坏（{key}）。请主播再发一次。"],
  tooLarge: ["This is too long to be an order's code or receipt.", "内容太长，不是一单的核验码或凭证。"],
  newer: ["This comes from a newer Turtlebox. Use a newer copy of this page.", "它来自更新版本的 Turtlebox，请使用新版的核对页面。"],
  wrong: [
    "This receipt does not hold: playing the order again gives something else ({key}). Keep it, and ask the streamer or the platform.",
    "这份凭证对不上：重新拆一遍得到的结果不同（{key}）。请保存好，向主播或平台询问。"],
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
