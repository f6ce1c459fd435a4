// What the server and the page exchange. Generated from src/api.rs, where the fields are documented:
// PLAYBREED_WRITE_TYPES=1 cargo test --release -p playbreed-web

type Advice = { move: string | null, resigns: boolean, values: Array<MoveValue>, };

type Appearance = { board: BoardStyle, pieces: PieceStyle, counts: CountStyle, move_verb: string | null,
  pass_is_choice: boolean, };

type Arrow = { cell: number | null, delta: [number, number, number, number], };

type Audit = { perfect: boolean, positions: number, mistakes: number, can_lose: [boolean, boolean], example:
  string | null, trusts_views?: boolean, };

type BoardStyle = "squares" | "felt" | "holes" | "crossings";

type Branch = { label: string, branches: Array<Branch>, };

type Charts = { strength: string | null, narrow_strength: string | null, diversity: string | null, size:
  string | null, speed: string | null, };

type Choice = { id: string, generation?: number, depth?: number, think?: boolean, };

type CountStyle = "number" | "matches";

type Entry = { label: string, rows: Array<Array<string>>, is_cards: boolean, };

type Estimate = { score: number, low: number, high: number, };

type Exploitability = { value: number, exact: boolean, range: [number, number] | null, games: number | null,
  is_amount: boolean, };

type Finding = { map: HeatMap, history: string, rules: Array<string>, };

type Frame = { pointers: Array<Arrow>, stack: Array<number>, tokens: number, instruction: string, };

type Game = { name: string, spec: string, seats: Array<string>, cells: Array<string>, labels: Array<string>,
  width: number, height: number, pits: number, columns: Array<string>, pieces: number, kinds: number, unused:
  Array<number>, has_gravity: boolean, appearance: Appearance, has_secrets: boolean, has_cards: boolean, };

type GameRecord = { extension: string, text: string, };

type Generation = { generation: number, games: number, seconds: number, best_fitness: number | null,
  mean_fitness: number | null, diversity: number, size: number, yardstick: Estimate | null, consensus: string
  | null, };

type Grid = { generations: Array<number>, games: number, scores: Array<Array<number | null>>, };

type HeatMap = { title: string, values: Array<number | null>, };

type HeavyTail = { rare_score: number, };

type Index = { runs: Array<ListedRun>, games: Array<ListedGame>, default_game: string, };

type Inside = { text: string, game: Game, position: Position, parts: Array<Picture>, } | { text: string,
  chart: string | null, objective: string, };

type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

type LegalMove = { name: string, cell: number | null, };

type Level = { sims: number, at_least: boolean, range: [number, number] | null, games: number, options:
  string, };

type ListedGame = { id: string, name: string, spec?: string, };

type ListedRun = RunSummary | { name: string, broken: string, };

type MadeBy = "selection" | "learning" | "both" | "nothing";

type Method = "deepening" | "tree";

type MigrantRecord = { name: string, origin: string, generation: number, time: string, received: boolean, };

type Migrants = { received: number, dropped: number, latest: Array<MigrantRecord>, };

type MoveValue = { name: string | null, value: number | null, };

type Offer = { game: Game, players: Array<OfferedPlayer>, deepest: number, };

type OfferedPlayer = { id: string, name: string, generations: Array<number>, };

type Outcome = "improved" | "no-evidence" | "worse";

type Picture = { title: string, } & ({ "view": "heat", maps: Array<HeatMap>, } | { "view": "findings",
  findings: Array<Finding>, legend: string, } | { "view": "bars", bars: Array<[string, number]>, } | { "view":
  "bits", bits: string, } | { "view": "tree", formula: string, tree: Branch, } | { "view": "listing", lines:
  Array<[string, string, boolean]>, } | { "view": "field", values: Array<number>, } | { "view": "policy",
  chances: Array<number>, } | { "view": "shapes", shapes: Array<Shape>, } | { "view": "critter", side: number,
  code: string, frames: Array<Frame>, ending: string, });

type PieceStyle = "coloured" | "black-and-white" | "red-and-yellow" | "crosses-and-noughts";

type PlayedMove = { name: string, seat: number | null, };

type Position = { cells: Array<number>, entries?: Array<Entry>, outcome?: string, scores: Array<number>, over:
  boolean, capped: boolean, seat: number | null, legal: Array<LegalMove>, history: Array<PlayedMove>,
  territory: Array<number | null>, dead: Array<number>, };

type Refusal = { error: string, };

type ReportData = { run: Run, inside: Inside, grid: Grid | null, };

type Run = { history: Array<Generation>, migrants: Migrants, charts: Charts, name: string, game: string |
  null, playable: boolean, recipe: string | null, kind: string | null, seed: JsonValue, yardstick: string |
  null, live: boolean, last: Generation | null, verdict: Verdict | null, findings: Array<string>, champions:
  Array<number>, labels: RunLabels, };

type RunLabels = { work: string, speed: string, score: string, };

type RunSummary = { name: string, game: string | null, playable: boolean, recipe: string | null, kind: string
  | null, seed: JsonValue, yardstick: string | null, live: boolean, last: Generation | null, verdict: Verdict
  | null, findings: Array<string>, champions: Array<number>, labels: RunLabels, };

type SearchTrial = { method: Method, nodes: number, games: number, tree_score: Estimate, has_one_seat?:
  boolean, };

type Shape = { rows: Array<string>, weight: number, };

type TablePosition = { last: number | null, record: GameRecord, cells: Array<number>, entries?: Array<Entry>,
  outcome?: string, scores: Array<number>, over: boolean, capped: boolean, seat: number | null, legal:
  Array<LegalMove>, history: Array<PlayedMove>, territory: Array<number | null>, dead: Array<number>, };

type TableRequest = { game: string, moves: Array<string>, viewer?: number, player?: Choice, seed?: number,
  etiquette?: boolean, };

type Test = { opponent: string, trained_against: boolean, difference: Estimate | null, amount?: Estimate,
  opponent_score?: Estimate, start_score: number | null, added_opening?: number, distinct_games: number,
  games: number, wins: number, draws: number, losses: number, capped: number, forfeits: [number, number],
  score: number, low: number, high: number, };

type Verdict = { improved: boolean, outcome: Outcome, summary: string, cut_short: boolean, tests: Array<Test>,
  level: Level | null, level_without_search: Level | null, level_with_search: Level | null, made_by: MadeBy |
  null, origin: string | null, heavy_tail?: HeavyTail, audit: Audit | null, exploitability?: Exploitability,
  search?: SearchTrial, nodes?: number, } & ({ [key in string]: number | string | boolean | Array<JsonValue> |
  { [key in string]: JsonValue } | null });
