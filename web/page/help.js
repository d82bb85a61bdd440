// The page of help.

import { make, part } from "./dom.js";
import { inWords } from "./words.js";

/** @returns {string[][]} Each a heading and its paragraphs. */
const topics = () => [
  [
    inWords("Stuck on a level?", "卡在某一关？"),
    inWords(
      "Under “Solve my level”, pick the game, set its size and tap the level in. Solve then shows one move at a time. “Proven shortest” means that no solution is shorter. On a hard level you first get one that may be longer, while the search goes on.",
      "在“解我的关卡”里选择游戏，设好大小，点出关卡。按“求解”后会一步一步地显示走法。“已证明最短”表示不存在更短的解。遇到难的关卡，会先给出一个可能较长的解，同时继续搜索。",
    ),
  ],
  [
    inWords("Playing", "试玩"),
    inWords(
      "Click or drag an outlined piece to a green place. On a river, click the travellers and then the boat. Hint shows a best move, and makes it when pressed again.",
      "点击或拖动带边框的棋子，放到绿色的位置。过河题先点要上船的人，再点船。“提示”会显示一步最佳走法，再按一次就走这一步。",
    ),
    inWords(
      "Keys: arrows and Enter on the board, Esc to put back, h for a hint, u to undo, r to redo.",
      "键盘：在棋盘上用方向键和 Enter，Esc 放回，h 提示，u 撤销，r 重做。",
    ),
  ],
  [
    inWords("Writing a puzzle", "自己写谜题"),
    inWords(
      "“New” begins a small file, and the board follows it as you type. A file gives its kind, a start, a goal and the moves. The quickest way is to change the example that is most like your puzzle. “Open” also reads Sokoban, Rush Hour and sliding-tile files.",
      "“新建”会生成一个小文件，棋盘随输入实时更新。文件里写明类型（kind）、起点、目标和走法。最快的办法是找一个最接近的例子来改。“打开”也能读推箱子、塞车时间和数字华容道的文件。",
    ),
    inWords(
      "Edits are kept in this browser only. “Download” saves the file, and “Share” copies a link that holds the whole puzzle.",
      "修改只保存在这个浏览器里。“下载”保存文件，“分享”会复制一个包含整个谜题的链接。",
    ),
  ],
];

/** @returns {[string, string, string][]} Each kind of file, an example of it, and its main keys. */
const kinds = () => [
  [
    "board",
    "toads-and-frogs",
    inWords("pieces on cells: start, goal, moves", "棋盘上的棋子：start、goal、moves"),
  ],
  [
    "river",
    "ferry",
    inWords("crossings: travellers, boat, never", "过河：travellers、boat、never"),
  ],
  [
    "stacks",
    "hanoi",
    inWords("pegs and tubes: start, goal, allow", "柱子和试管：start、goal、allow"),
  ],
  ["jugs", "decanting", inWords("pouring: capacity, start, goal", "倒水：capacity、start、goal")],
  [
    "rules",
    "pancakes",
    inWords("anything else: state, moves, goal_when", "其他：state、moves、goal_when"),
  ],
];

export function showHelp() {
  const text = topics().flatMap(([heading = "", ...paragraphs]) => [
    make("h2", {}, heading),
    ...paragraphs.map((paragraph) => make("p", {}, paragraph)),
  ]);
  const examples = kinds().map(([kind, example, keys]) =>
    make(
      "a",
      { href: `#${example}`, className: "button" },
      make("code", {}, `kind = "${kind}"`),
      keys,
    ),
  );
  part("help-text").replaceChildren(...text, ...examples);
}
