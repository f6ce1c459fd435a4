// What the server sends. The page's JSDoc refers to these.

interface Estimate { score: number; low: number; high: number }

interface Generation {
  generation: number; games: number; seconds: number; diversity: number; size: number;
  yardstick: Estimate | null; consensus: string | null;
}

interface Verdict {
  improved: boolean; summary: string;
  tests: (Estimate & { opponent: string; trained_against: boolean; games: number })[];
}

interface RunSummary {
  name: string; broken?: string; game: string; recipe: string; kind: string; seed: number; yardstick: string;
  live: boolean; last: Generation | null; verdict: Verdict | null; champions: number[];
}

interface Run extends RunSummary {
  history: Generation[];
  migrants: { received: number; dropped: number; latest: { name: string; origin: string; time: string }[] };
}

interface Index { runs: RunSummary[]; games: { id: string; name: string; spec?: string }[] }

interface Grid { generations: number[]; games: number; scores: (number | null)[][] }

interface Game {
  name: string; spec: string; seats: string[]; cells: string[]; labels: string[]; columns: string[];
  width: number; height: number; pits: number; pieces: number; kinds: number;
}

interface Move { name: string; cell: number | null }

interface Position {
  cells: number[]; scores: number[]; over: boolean; capped: boolean; seat: number | null; legal: Move[];
  history: { name: string; seat: number | null }[]; territory: (number | null)[];
  last?: number | null; record?: { extension: string; text: string };
}

interface Offer { game: Game; deepest: number; players: { id: string; name: string; generations: number[] }[] }

interface Choice { id: string; generation?: number; depth?: number }

interface Advice { move: string | null; values: { name: string; value: number | null }[] }

interface TreeNode { label: string; branches: TreeNode[] }

interface Frame { pointers: { cell: number | null; delta: number[] }[]; stack: number[]; tokens: number; instruction: string }

interface CritterPart { view: "critter"; title: string; side: number; code: string; frames: Frame[]; ending: string }

type Part =
  | { view: "heat"; title: string; maps: { title: string; values: (number | null)[] }[] }
  | { view: "bars"; title: string; bars: [string, number][] }
  | { view: "bits"; title: string; bits: string }
  | { view: "tree"; title: string; formula: string; tree: TreeNode }
  | { view: "listing"; title: string; lines: [string, string, boolean][] }
  | { view: "field"; title: string; values: number[] }
  | CritterPart;

interface Inside { text: string; chart?: string | null; game?: Game; position?: Position; parts?: Part[] }
