// The page's own sentences, in both languages. Those about a puzzle come from the engine.

/** @import { Lang } from "./types" */

/** @param {number | string | bigint} count */
export const digits = (count) => BigInt(count).toLocaleString("en");

/** @param {number} count */
const moves = (count) => (count === 1 ? "1 move" : `${digits(count)} moves`);

const en = {
  otherLanguage: "中文",
  catalogue: "Catalogue",
  solveMyLevel: "Solve my level",
  pitch: "Start from a screenshot, or pick your game and tap in the level.",
  otherPuzzles: "Any other puzzle",
  otherPitch: "Play the classics, or describe your own in a few lines.",
  help: "Help",
  new: "New",
  open: "Open",
  share: "Share",
  copied: "The link is copied.",
  copyThis: "Copy this link:",
  discard: "Delete",
  confirmDiscard: "Delete this file from the browser?",
  changedOnDisk: "The file has changed since you began these edits. Revert shows it as it is now.",
  showingEdits:
    "These are your edits, and the file may have changed since. Revert shows it as it is now.",
  editedBefore: "You have edited this file before, and these are your edits. Revert drops them.",
  deletedElsewhere:
    "This file was deleted in another tab. To keep it, with your edits, change it or make a move.",
  newFile: `name = "My puzzle"
kind = "board"
# A dot is an empty cell, and # is no cell.
start = """
A A . B B
"""
goal = """
B B . A A
"""
# Others are "slide" and "glide". Help has an example of each kind of puzzle.
moves = ["step", "jump"]
`,
  asFile: "Edit as a file",
  editLevel: "Change the level",
  previous: "Back",
  next: "Next",
  stop: "Stop",
  stepOf: (/** @type {number} */ step, /** @type {number} */ steps) => `Step ${step} of ${steps}`,
  first: (/** @type {string[]} */ moves) => `First ${moves.join(" ")}`,
  proven: (/** @type {string} */ amount) => `Solved in ${amount}: proven shortest.`,
  unproven: (/** @type {string} */ amount) => `Found a solution of ${amount}, not proven shortest.`,
  needsAtLeast: (/** @type {string} */ amount) => ` Any needs at least ${amount}.`,
  seekingShorter: "Looking for a shorter one…",
  shorter: (/** @type {string} */ amount) => `Start a shorter one: ${amount}`,
  loading: "Loading…",
  noSolution: "This level has no solution.",
  hiddenPlan: "Hidden layers: you will be asked what appears.",
  hiddenHere: "Some layers are hidden. Solve leads you to each, and asks what appeared.",
  otherColour: "Another colour",
  retract: "Take back the last colour",
  forget: "Forget all colours",
  confirmForget: "Forget the colours that you have seen, and begin at the start?",
  seenSoFar: (/** @type {string} */ level) => `The level as far as it is known: ${level}`,
  checkLevel: "Compare the board with your level: is every piece in its place?",
  checks: {
    "water-sort":
      "Compare each tube with your game. Are two close colours mixed up, or is an empty tube missing?",
    "ball-sort":
      "Compare each tube with your game. Are two close colours mixed up, or is an empty tube missing?",
    klotski: "Check the size of each block, and where the empty cells are.",
    "rush-hour":
      "Check the length and the direction of each vehicle. The red car must face the exit.",
    sokoban: "Check the walls and the targets. A crate in a corner can never leave it.",
    tiles: "Check whether two tiles are swapped: one swap is enough to make a level impossible.",
    loopover: "Check whether two tiles are swapped.",
    "lights-out": "Check each light, and the size of the board: one wrong light is often enough.",
    "one-stroke": "Check where the line starts, and which cells are missing.",
    "peg-solitaire": "Check each peg, and which holes the board has.",
    ricochet: "Check the thin walls, and that every robot is placed: they stop each other.",
    "block-jam":
      "Check the shape and the colour of each block, and the place and the width of each gate.",
    "parking-jam": "Check the walls, and the length and the direction of each car.",
    "match-boxes": "Check the colour of each box. A colour needs three boxes to vanish.",
    "paint-maze": "Check the walls, and where the ball starts.",
    "ice-maze": "Check the rocks, the start and the end.",
    cube: "Check each sticker, and that every face was held the right way up.",
  },
  noneFound: "No solution was found, though there may be one.",
  cannotRead: "This level cannot be read.",
  cannotSolve: "The search could not be finished.",
  notWhole: (/** @type {string} */ name) => `${name} must be a whole number.`,
  mendFirst: "The file has an error: mend that first.",
  refused: (/** @type {string} */ why) => `Not allowed: ${why}.`,
  atMost: (/** @type {string} */ amount) => `at most ${amount}`,
  atMostToGo: (/** @type {string} */ amount) => `At most ${amount} to go (not proven shortest)`,
  toSolution: "Show the solution",
  toMine: "Back to my moves",
  condition: "The goal, as the file writes it",
  cancelled: "Stopped on request.",
  crashed: "The search had to stop: the browser may have run out of memory.",
  noEngine: "The solver could not be loaded. Check the connection, and reload the page.",
  yourFiles: "Your files",
  edited: "edited",
  save: "Download",
  saveVariant: "Download this variant",
  saveAll: "Download all variants",
  revert: "Revert",
  confirmRevert: "Throw away your edits to this file?",
  line: (/** @type {number} */ line) => `Line ${line}`,
  variant: "Variant",
  noVariant: "(none)",
  metric: "One move is",
  metrics: {
    move: "each move",
    line: "a straight run",
    piece: "any run by one piece",
    push: "each push",
  },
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
  aboard: (/** @type {number} */ count) => `${count} aboard. Choose more, or the boat to row.`,
  moves,
  pushes: (/** @type {number} */ count) => (count === 1 ? "1 push" : `${digits(count)} pushes`),
  tap: "tap",
  drain: "drain",
  boat: "boat",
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
  solveMyLevel: "解我的关卡",
  pitch: "从截图开始，或者选择游戏、点出关卡。",
  otherPuzzles: "其他谜题",
  otherPitch: "试玩经典谜题，或用几行文字描述你自己的谜题。",
  help: "帮助",
  new: "新建",
  open: "打开",
  share: "分享",
  copied: "链接已复制。",
  copyThis: "请复制这个链接：",
  discard: "删除",
  confirmDiscard: "要从浏览器里删除这个文件吗？",
  changedOnDisk: "你开始修改之后，原文件又变了。按“还原”可查看它现在的内容。",
  showingEdits: "这里显示的是你的修改，原文件可能已经变了。按“还原”可查看它现在的内容。",
  editedBefore: "你以前修改过这个文件，这里显示的是你的修改。按“还原”可放弃这些修改。",
  deletedElsewhere: "这个文件已在另一个标签页里删除。想连同修改一起保留它，再改一处或走一步即可。",
  newFile: `name = "我的谜题"
kind = "board"
# 点表示空格，# 表示没有格子。
start = """
甲 甲 . 乙 乙
"""
goal = """
乙 乙 . 甲 甲
"""
# 走法还有 "slide" 和 "glide"。“帮助”里有每一类谜题的例子。
moves = ["step", "jump"]
`,
  asFile: "作为文件编辑",
  editLevel: "修改关卡",
  previous: "上一步",
  next: "下一步",
  stop: "停止",
  stepOf: (step, steps) => `第 ${step} 步，共 ${steps} 步`,
  first: (moves) => `先走 ${moves.join(" ")}`,
  proven: (amount) => `共 ${amount}，已证明最短。`,
  unproven: (amount) => `找到一个 ${amount}的解，未证明最短。`,
  needsAtLeast: (amount) => `任何解都至少需要 ${amount}。`,
  seekingShorter: "正在寻找更短的解…",
  shorter: (amount) => `从头换用更短的解：${amount}`,
  loading: "正在加载…",
  noSolution: "这一关无解。",
  hiddenPlan: "有些格子还看不见，露出来时会问你。",
  hiddenHere: "还有看不见的格子。按“求解”，会带你逐个翻开，并问你露出了什么。",
  otherColour: "其他颜色",
  retract: "撤回上一个颜色",
  forget: "忘掉所有颜色",
  confirmForget: "要忘掉已经见过的颜色，从头开始吗？",
  seenSoFar: (level) => `目前已知的关卡：${level}`,
  checkLevel: "请对照你的关卡：每样东西的位置都对吗？",
  checks: {
    "water-sort": "请逐管对照游戏：有没有弄混两种相近的颜色，或者少了空管？",
    "ball-sort": "请逐管对照游戏：有没有弄混两种相近的颜色，或者少了空管？",
    klotski: "请检查每个滑块的大小，以及空格的位置。",
    "rush-hour": "请检查每辆车的长度和方向。红车必须正对出口。",
    sokoban: "请检查墙和目标点。箱子一旦在墙角，就再也推不出来。",
    tiles: "请检查有没有两个数字填反了：只要反一对，就会无解。",
    loopover: "请检查有没有两块填反了。",
    "lights-out": "请检查每一盏灯和棋盘的大小：错一盏就常常无解。",
    "one-stroke": "请检查起点，以及哪些位置没有格子。",
    "peg-solitaire": "请检查每颗棋子，以及棋盘上有哪些孔。",
    ricochet: "请检查薄墙，以及机器人是否放全了：它们会互相挡住。",
    "block-jam": "请检查每个方块的形状和颜色，以及每个出口的位置和宽度。",
    "parking-jam": "请检查墙，以及每辆车的长度和方向。",
    "match-boxes": "请检查每个箱子的颜色。同色的至少要有三个才能消除。",
    "paint-maze": "请检查墙和小球的起点。",
    "ice-maze": "请检查石头、起点和终点。",
    cube: "请检查每个色块，以及录入每一面时有没有拿正。",
  },
  noneFound: "没有找到解，但不排除有解。",
  cannotRead: "这一关读不出来。",
  cannotSolve: "搜索没能完成。",
  notWhole: (name) => `${name} 必须是整数。`,
  mendFirst: "文件有错误，请先改正。",
  refused: (why) => `不能这样走：${why}。`,
  atMost: (amount) => `至多 ${amount}`,
  atMostToGo: (amount) => `至多还需 ${amount}（未证明最短）`,
  toSolution: "显示解法",
  toMine: "回到我的走法",
  condition: "文件里写的目标条件",
  cancelled: "已按要求中断。",
  crashed: "搜索被迫停止：浏览器的内存可能不够了。",
  noEngine: "求解器没能加载。请检查网络，然后刷新页面。",
  yourFiles: "你的文件",
  edited: "已修改",
  save: "下载",
  saveVariant: "下载这个变体",
  saveAll: "下载全部变体",
  revert: "还原",
  confirmRevert: "要放弃对这个文件的修改吗？",
  line: (line) => `第 ${line} 行`,
  variant: "变体",
  noVariant: "（无）",
  metric: "计步",
  metrics: { move: "每走一下", line: "每段直线", piece: "同一棋子连走", push: "每推一下" },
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
  aboard: (count) => `已选 ${count} 位上船。可以继续选，或点船出发。`,
  moves: (count) => `${digits(count)} 步`,
  pushes: (count) => `${digits(count)} 次推动`,
  tap: "水龙头",
  drain: "排水口",
  boat: "船",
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
 * For a module whose sentences are best read beside its code.
 * @param {string} english
 * @param {string} chinese
 */
export const inWords = (english, chinese) => (lang() === "zh" ? chinese : english);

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
