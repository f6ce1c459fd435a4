// What the server and the page exchange. Generated from src/api, where the fields are documented:
// PLAYBREED_WRITE_TYPES=1 cargo test --release -p playbreed-web

type Advice = { move: string | null, resigns: boolean, values: Array<MoveValue>, };

type Ancestor = { name: string, generation: number, operator: string, parents: Array<string>, fitness: number
  | null, cells: Array<number>, };

type Appearance = { board: string, pieces: string, counts: string, move_verb: string | null, pass_is_choice:
  boolean, };

type Arrow = { cell: number | null, delta: [number, number, number, number], };

type Audit = { perfect: boolean, positions: number, mistakes: number, can_lose: [boolean, boolean], example:
  string | null, trusts_views?: boolean, };

type BoardStyle = "squares" | "chequered" | "hexagons" | "points" | "edges" | "walls" | "holes";

type Borders = { top: Colour | null, bottom: Colour | null, left: Colour | null, right: Colour | null, };

type Branch = { label: string, branches: Array<Branch>, };

type Charts = { strength: string | null, narrow_strength: string | null, diversity: string | null, size:
  string | null, speed: string | null, };

type Choice = { id: string, generation?: number, depth?: number, think?: boolean, milliseconds?: number,
  level?: number, };

type Colour = string;

type Count = { name: string, owner: number | null, first: number, length: number, width: number, max: number,
  holds: Holding, is_private: boolean, };

type CountHints = { style: CountStyle | null, label: string | null, names: Array<string>, lengths:
  Array<number>, colour: Colour | null, verb: string | null, };

type CountStyle = "numbers" | "track" | "dice" | "dice-by-face" | "sheet" | "hand" | "cards" | "pile" |
  "regions" | "hidden";

type Descent = { ancestors: Array<Ancestor>, length: number, };

type Drawing = { title: string, rules: string, colours: Array<Colour>, board: BoardStyle | null, background:
  Colour | null, borders: Borders, lines: Array<Array<number>>, places: Array<[number, number]>, regions:
  Array<Array<number>>, unused: Array<number>, cell_names: Array<string>, pieces: Array<Piece>, winning_line:
  number | null, counts: { [key in string]: CountHints }, faces: { [key in string]: string }, pips: boolean |
  null, moves: { [key in string]: string }, canvas: [number, number] | null, };

type DrawnShape = { fill: Colour | null, stroke: Colour | null, thickness: number | null, move: string | null,
  name: string | null, } & ({ "shape": "circle", x: number, y: number, radius: number, } | { "shape":
  "rectangle", x: number, y: number, width: number, height: number, radius: number, } | { "shape": "line",
  points: Array<[number, number]>, } | { "shape": "polygon", points: Array<[number, number]>, } | { "shape":
  "text", x: number, y: number, size: number, text: string, });

type Entry = { label: string, rows: Array<Array<string>>, is_cards: boolean, };

type Estimate = { score: number, low: number, high: number, };

type Exploitability = { value: number, exact: boolean, range: [number, number] | null, games: number | null,
  is_amount: boolean, };

type Family = { is_a_mean: boolean, line: Descent, pedigree: Branch | null, tuples: Array<Descent>, };

type Finding = { map: HeatMap, history: string, rules: Array<string>, };

type Frame = { pointers: Array<Arrow>, stack: Array<number>, tokens: number, instruction: string, };

type Game = { name: string, spec: string, seats: Array<string>, cells: Array<string>, labels: Array<string>,
  width: number, height: number, pits: number, columns: Array<string>, pieces: number, kinds: number, unused:
  Array<number>, has_gravity: boolean, appearance: Appearance, has_secrets: boolean, has_cards: boolean,
  drawing: Drawing, counts: Array<Count>, cards: Array<string>, shows_rolls: boolean, numbering: Numbering |
  null, common_moves: Array<[string, number]>, };

type GameRecord = { extension: string, text: string, };

type Generation = { generation: number, games: number, seconds: number, best_fitness: number | null,
  mean_fitness: number | null, diversity: number, size: number, yardstick: Estimate | null, consensus: string
  | null, };

type Grid = { generations: Array<number>, games: number, even: number, scores: Array<Array<number | null>>, };

type HeatMap = { title: string, values: Array<number | null>, };

type HeavyTail = { rare_score: number, };

type Holding = "numbers" | "index" | "cards" | "piece";

type Index = { runs: Array<ListedRun>, games: Array<ListedGame>, default_game: string, folder: string, };

type Inside = { text: string, game: Game, position: Position, parts: Array<Picture>, family: Family | null, }
  | { text: string, chart: string | null, objective: string, family: Family | null, };

type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

type LegalMove = { name: string, cell: number | null, gain: number | null, };

type Level = { sims: number, at_least: boolean, range: [number, number] | null, games: number, options:
  string, };

type ListedGame = { id: string, name: string, spec?: string, };

type ListedRun = RunSummary | { name: string, broken: string, };

type MadeBy = "selection" | "learning" | "both" | "nothing";

type Method = "deepening" | "tree";

type MigrantRecord = { name: string, origin: string, generation: number, time: string, received: boolean, };

type Migrants = { received: number, dropped: number, latest: Array<MigrantRecord>, };

type MoveValue = { name: string | null, value: number | null, };

type Numbering = "cells" | "columns" | "across" | "down";

type Offer = { game: Game, players: Array<OfferedPlayer>, deepest: number, options: Array<Setting>, version:
  string, is_solving: boolean, };

type OfferedPlayer = { id: string, name: string, generations: Array<number>, summary: string, };

type Outcome = "improved" | "no-evidence" | "worse";

type Picture = { title: string, } & ({ "view": "heat", maps: Array<HeatMap>, left_out: number, } | { "view":
  "findings", findings: Array<Finding>, legend: string, left_out: number, } | { "view": "bars", bars:
  Array<[string, number]>, } | { "view": "bits", bits: string, } | { "view": "tree", formula: string, tree:
  Branch, } | { "view": "listing", lines: Array<[string, string, boolean]>, } | { "view": "field", values:
  Array<number>, } | { "view": "policy", chances: Array<number>, } | { "view": "shapes", shapes: Array<Shape>,
  } | { "view": "critter", side: number, code: string, frames: Array<Frame>, ending: string, chosen: string |
  null, });

type Piece = { shape: PieceShape | null, colour: Colour | null, label: string | null, name: string | null, };

type PieceShape = "disc" | "square" | "tile" | "triangle" | "diamond" | "cross" | "ring" | "text";

type PlayedMove = { name: string, seat: number | null, roller: number | null, is_forced: boolean, changes:
  Array<[number, number, number]>, gains: Array<number>, };

type Position = { cells: Array<number>, contents: Array<number | null>, shapes: Array<DrawnShape>,
  drawing_error: string | null, result: string | null, entries?: Array<Entry>, outcome?: string, scores:
  Array<number>, over: boolean, capped: boolean, seat: number | null, legal: Array<LegalMove>, history:
  Array<PlayedMove>, territory: Array<number | null>, dead: Array<number>, };

type Refusal = { error: string, line?: [number, string], };

type ReportData = { run: Run, inside: Inside, grid: Grid | null, };

type Run = { history: Array<Generation>, migrants: Migrants, charts: Charts, seats: number | null,
  verdict_rows: Array<Array<string>>, verdict_text: string | null, amendments: Array<string>, terms:
  Array<[string, string]>, name: string, game: string | null, playable: boolean, recipe: string | null, kind:
  string | null, seed: JsonValue, yardstick: string | null, live: boolean, last: Generation | null, verdict:
  Verdict | null, findings: Array<string>, champions: Array<number>, labels: RunLabels, };

type RunLabels = { work: string, speed: string, score: string, };

type RunSummary = { name: string, game: string | null, playable: boolean, recipe: string | null, kind: string
  | null, seed: JsonValue, yardstick: string | null, live: boolean, last: Generation | null, verdict: Verdict
  | null, findings: Array<string>, champions: Array<number>, labels: RunLabels, };

type SearchTrial = { method: Method, nodes: number, games: number, tree_score: Estimate, has_one_seat?:
  boolean, };

type Seated = { can_think: boolean, has_levels: boolean, warning: string | null, };

type Setting = { name: string, value: string, } & ({ "kind": "number", low: number, high: number, is_whole:
  boolean, } | { "kind": "flag" } | { "kind": "choice", choices: Array<string>, });

type Shape = { rows: Array<string>, weight: number, };

type TablePosition = { last: number | null, record: GameRecord, seated: Array<Seated>, cells: Array<number>,
  contents: Array<number | null>, shapes: Array<DrawnShape>, drawing_error: string | null, result: string |
  null, entries?: Array<Entry>, outcome?: string, scores: Array<number>, over: boolean, capped: boolean, seat:
  number | null, legal: Array<LegalMove>, history: Array<PlayedMove>, territory: Array<number | null>, dead:
  Array<number>, };

type TableRequest = { game: string, options?: string, moves: Array<string>, viewer?: number, player?: Choice,
  seed?: number, etiquette?: boolean, seats?: Array<Choice | null>, lenient?: boolean, };

type Test = { opponent: string, trained_against: boolean, difference: Estimate | null, amount?: Estimate,
  opponent_score?: Estimate, start_score: number | null, added_opening?: number, distinct_games: number,
  games: number, wins: number, draws: number, losses: number, capped: number, forfeits: [number, number],
  score: number, low: number, high: number, };

type Verdict = { improved: boolean, outcome: Outcome, summary: string, cut_short: boolean, tests: Array<Test>,
  level: Level | null, level_without_search: Level | null, level_with_search: Level | null, made_by: MadeBy |
  null, origin: string | null, heavy_tail?: HeavyTail, audit: Audit | null, exploitability?: Exploitability,
  search?: SearchTrial, nodes?: number, } & ({ [key in string]: number | string | boolean | Array<JsonValue> |
  { [key in string]: JsonValue } | null });

type Version = { version: string, };
