// The page's own sentences, in both languages. Those about a puzzle come from the server.

/** @import { Lang } from "./types" */

/** @param {number | string | bigint} count */
export const digits = (count) => BigInt(count).toLocaleString("en");

/** @param {number} count */
const moves = (count) => (count === 1 ? "1 move" : `${digits(count)} moves`);

const en = {
  otherLanguage: "中文",
  catalogue: "Catalogue",
  close: "Close",
  yourFile: "Your file",
  edited: "edited",
  save: "Download",
  revert: "Revert",
  confirmRevert: "Throw away your edits to this file?",
  line: (/** @type {number} */ line) => `Line ${line}`,
  variant: "Variant",
  noVariant: "(none)",
  metric: "One move is",
  metrics: { move: "each move", line: "a straight run", piece: "any run by one piece" },
  goal: "Goal",
  hint: "Hint",
  undo: "Undo",
  redo: "Redo",
  restart: "Restart",
  autoplay: "▶ Play through",
  pause: "Pause",
  moveNumber: "Move number",
  legal: (/** @type {number} */ count) => `Legal moves (${digits(count)})`,
  which: "Which move?",
  tryThis: "Try:",
  aboard: (/** @type {number} */ count) => `${count} aboard. Choose more, or the bank to row to.`,
  moves,
  cost: (/** @type {number} */ cost) => `a cost of ${digits(cost)}`,
  used: (/** @type {string} */ amount) => `Used: ${amount}`,
  best: (/** @type {string} */ amount) => `Best possible: ${amount}`,
  toGo: (/** @type {string} */ amount) => `${amount} to go`,
  thinking: "Thinking…",
  unknown: "Distance unknown: the search ran out of time or memory",
  lost: "The goal is out of reach from here",
  solved: "Solved!",
  perfect: "Solved, and it cannot be done better!",
  solve: "Solve",
  count: "Count",
  analyze: "Analyze",
  cancel: "Cancel",
  searched: (/** @type {number} */ count) => `${digits(count)} positions searched`,
  atLeast: (/** @type {string} */ amount) => `at least ${amount}`,
  shortest: "Shortest",
  solutions: "Shortest solutions",
  stepThrough: "Step through it with Redo and Undo, or play it through.",
  partial: "Stopped before every position was reached. These distances are complete:",
  positions: "Positions",
  goals: "Goals",
  deadEnds: "Dead ends",
  hardest: "Hardest position",
  fromStart: "Positions by moves from the start",
  toGoal: "Positions by distance to the goal",
  peak: (/** @type {string} */ count) => `most: ${count}`,
  firstMoves: "First moves",
  loses: "loses",
  picture: "Picture to download",
  ends: "Start and goal",
  sheet: "Solution sheet",
  animation: "Animation",
  graph: "Graph",
  noFont: (/** @type {string} */ characters) => `No installed font has: ${characters}`,
  offline: "The studio has stopped. Run `fewest serve` again; your edits are kept.",
  tooLarge: "This file is too large for the studio.",
  unsaved: "This browser will not store your edits. Download the file before you leave.",
};

/** @type {typeof en} */
const zh = {
  otherLanguage: "English",
  catalogue: "谜题目录",
  close: "关闭",
  yourFile: "你的文件",
  edited: "已修改",
  save: "下载",
  revert: "还原",
  confirmRevert: "要放弃对这个文件的修改吗？",
  line: (line) => `第 ${line} 行`,
  variant: "变体",
  noVariant: "（无）",
  metric: "计步",
  metrics: { move: "每走一下", line: "每段直线", piece: "同一棋子连走" },
  goal: "目标",
  hint: "提示",
  undo: "撤销",
  redo: "重做",
  restart: "重来",
  autoplay: "▶ 自动播放",
  pause: "暂停",
  moveNumber: "第几步",
  legal: (count) => `可走的步（${digits(count)}）`,
  which: "走哪一步？",
  tryThis: "试试：",
  aboard: (count) => `已选 ${count} 位上船。可以继续选，或点要去的岸。`,
  moves: (count) => `${digits(count)} 步`,
  cost: (cost) => `${digits(cost)} 点代价`,
  used: (amount) => `已用：${amount}`,
  best: (amount) => `最少：${amount}`,
  toGo: (amount) => `还需 ${amount}`,
  thinking: "思考中…",
  unknown: "距离未知：搜索的时间或内存用完了",
  lost: "从这里已经无法达到目标",
  solved: "完成！",
  perfect: "完成，而且是最优解！",
  solve: "求解",
  count: "计数",
  analyze: "分析",
  cancel: "取消",
  searched: (count) => `已搜索 ${digits(count)} 个局面`,
  atLeast: (amount) => `至少 ${amount}`,
  shortest: "最短解",
  solutions: "最短解的个数",
  stepThrough: "用“重做”和“撤销”逐步查看，也可以自动播放。",
  partial: "还没走遍所有局面就停止了。下面这些步数上的统计是完整的：",
  positions: "局面",
  goals: "目标局面",
  deadEnds: "死局",
  hardest: "最难的局面",
  fromStart: "按离起点的步数统计局面",
  toGoal: "按离目标的距离统计局面",
  peak: (count) => `最多 ${count}`,
  firstMoves: "第一步的走法",
  loses: "走不通",
  picture: "要下载的图",
  ends: "起点与目标",
  sheet: "解法图解",
  animation: "动画",
  graph: "局面图",
  noFont: (characters) => `已安装的字体里没有这些字符：${characters}`,
  offline: "工作室已停止。请重新运行 `fewest serve`，你的修改都还在。",
  tooLarge: "这个文件太大，工作室无法处理。",
  unsaved: "浏览器无法保存你的修改，离开前请先下载文件。",
};

/** @returns {Lang} */
export const lang = () => (document.documentElement.lang.startsWith("zh") ? "zh" : "en");

export const say = () => (lang() === "zh" ? zh : en);

/**
 * Sets the language, and fills in every element that names a sentence.
 * @param {Lang} language
 */
export function speak(language) {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  const sentences = new Map(Object.entries(say()));
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = String(sentences.get(element.getAttribute("data-say") ?? ""));
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = String(sentences.get(element.getAttribute("data-label") ?? ""));
  }
}
