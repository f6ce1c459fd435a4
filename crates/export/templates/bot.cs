using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

public static class Bot {
    public const int Over = -1, Dice = -2;

    // Your game. Leave the last four methods alone unless the header asks for them.
    public abstract class Rules<TState, TMove> {
        // A seat from 0, Bot.Dice or Bot.Over.
        public abstract int Turn(TState state);
        // The legal moves, or the faces of the dice.
        public abstract IList<TMove> Moves(TState state);
        // A new state, which leaves the old one as it was.
        public abstract TState After(TState state, TMove move);
        public abstract int[] Cells(TState state);
        public abstract double[] Scores(TState state);

        public virtual double Odds(TState state, TMove face) { return 1.0; }
        public virtual int Roller(TState state) { return -1; }
        public virtual string Name(TState state, TMove move) { return "" + move; }
        public virtual int Played(TState state, int ago) { return -1; }
    }

    // <model>
    // An export has its player here. These stand in for it, so that this file can be checked as it is.
    static int SEATS = 2, SHOWN = 9, MEMORY = 9, AFTERSTATES = 1, READS_SCORES = 1, HAS_SECRETS = 0, SAMPLE_PLIES = 1;
    static int[] LEVELS = {};
    static string[] SAMPLE_MOVES = {}, FACT_NAMES = {};
    static double LeadOf(double[] scores, int seat) { return 0; }
    static double Judge(int[] cells, int seat, int toMove, double lead, int[] memory) { return 0; }
    static double Outcome(double[] scores, int seat, int depth) { return 0; }
    static double SampleFaces(int count, double samples, double luck, double[] weights) { return 0; }
    static int Differences(int ply, int[] cells, int toMove, int choices, double[] scores, int[] report) { return 0; }
    static void NoteChange(int ply, int[] report) {}
    static int IsSampleMove(int ply, int[] name, int length, int[] report) { return 0; }
    static double LogOdds(int[] cells, int seat, int[] name, int length, int[] memory) { return 0; }
    static void Plant(int[] cells, int seat, int last, int before, int seed, int entries, int[] board) {}
    static void AddMove(int[] cells, int ends, int[] board, double[] tree) {}
    static void Sprout(int[] board, double[] tree) {}
    static void Simulate(int[] board, double[] tree) {}
    static double Merit(int index, double[] tree) { return 0; }
    // </model>

    // The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
    const double SpareShare = 0.1, SpareSeconds = 0.001;
    const double Infinity = double.PositiveInfinity;

    // Sorts moves from the highest merit down. Equal ones stay as they were.
    static void SortBy<TMove>(TMove[] moves, double[] merits) {
        for (int index = 1; index < moves.Length; index++) {
            TMove move = moves[index];
            double worth = merits[index];
            int place = index;
            for (; place > 0 && merits[place - 1] < worth; place--) {
                moves[place] = moves[place - 1];
                merits[place] = merits[place - 1];
            }
            moves[place] = move;
            merits[place] = worth;
        }
    }

    // The choice of one move. Values are for its owner, against whom it takes all other seats to play.
    sealed class Thinker<TState, TMove> {
        readonly Stopwatch clock = Stopwatch.StartNew();
        public readonly Random Lots = new Random(Guid.NewGuid().GetHashCode());
        readonly Rules<TState, TMove> rules;
        readonly int owner;
        readonly int[] memory = new int[MEMORY];
        // <search>
        double deadline = Infinity; // in seconds since it began
        bool isLate;
        bool isCutShort; // whether any line has stopped before the end of the game
        int width = int.MaxValue; // how many of the moves that look best are followed
        // </search>
        // <dice>
        int rolls; // how often the dice have just been rolled in a row
        double samples = Infinity; // how many faces the next roll may look at,
        double laterSamples = Infinity; // and the rolls of later turns
        long samplings;
        double luck;
        // </dice>

        public Thinker(Rules<TState, TMove> rules, int owner) {
            if (owner < 0 || owner >= SEATS) throw new ArgumentException("a seat from 0 must be to move");
            this.rules = rules;
            this.owner = owner;
        }

        double Now { get { return clock.Elapsed.TotalSeconds; } }

        // The seat to move, -1 at the end, or with dice next SEATS plus the seat whose roll it is.
        int ToMove(TState state, int mover) {
            int turn = rules.Turn(state);
            // <roller>
            if (turn == Dice) mover = Roller(state, mover);
            // </roller>
            return turn == Dice ? SEATS + mover : turn;
        }

        // <roller>
        // Rules that do not say leave it to a guess: the mover, if it often moves next after the dice.
        int Roller(TState state, int mover) {
            int given = rules.Roller(state), keeps = 0;
            if (given >= 0) return given;
            for (int trial = 0; trial < 8; trial++) {
                TState rolled = state;
                for (int roll = 0; roll < 16 && rules.Turn(rolled) == Dice; roll++) {
                    IList<TMove> faces = rules.Moves(rolled);
                    rolled = rules.After(rolled, faces[(trial + 3 * roll) % 8 * faces.Count / 8]);
                }
                if (rules.Turn(rolled) == mover) keeps++;
            }
            return keeps >= 3 ? mover : (mover + 1) % SEATS;
        }

        // </roller>
        // <search>
        // Sorts the moves by ever deeper searches. The first is always finished.
        public void Deepen(TState state, TMove[] moves, int maxDepth, double limit, bool prunes) {
            int depth = 1;
            // <dice>
            width = 4;
            samples = 8;
            luck = Lots.NextDouble();
            // </dice>
            while (depth <= maxDepth && !isLate) {
                isCutShort = depth == 1;
                // <dice>
                laterSamples = Math.Max(4, samples / 8);
                samplings = 0;
                // </dice>
                Rank(state, owner, moves, depth, prunes);
                deadline = limit;
                // <dice>
                if (samplings > 0 && samples < 512) {
                    samples *= 4;
                    continue;
                }
                samples = Math.Min(samples, 32);
                // </dice>
                if (!isCutShort) break;
                depth++;
            }
        }

        // Sorts the moves from the seat's best. If it prunes, only that is sure.
        public void Rank(TState state, int seat, TMove[] moves, int depth, bool prunes) {
            double[] merits = new double[moves.Length];
            double alpha = -Infinity;
            for (int index = 0; index < moves.Length; index++) {
                merits[index] = -Infinity;
                if (isLate || (depth > 1 && index >= width)) continue;
                double value = Value(rules.After(state, moves[index]), seat, depth - 1, alpha, Infinity);
                if (!isLate) merits[index] = seat == owner ? value : -value;
                if (prunes) alpha = Math.Max(alpha, value);
            }
            SortBy(moves, merits);
        }

        // The value of the position after a move. Beyond alpha and beta it is only a bound.
        double Value(TState state, int mover, int depth, double alpha, double beta) {
            if (Now > deadline) {
                isLate = true;
                return 0;
            }
            int toMove = ToMove(state, mover);
            if (toMove < 0) return Outcome(rules.Scores(state), owner, depth);
            if (toMove < SEATS && depth > 0) return BestReply(state, toMove, depth, alpha, beta);
            // <dice>
            if (toMove >= SEATS && (AFTERSTATES == 1 ? depth > 0 && rolls < 16 : rolls < 4))
                return Average(state, mover, toMove, depth);
            // </dice>
            return EstimateOf(state, toMove);
        }

        double EstimateOf(TState state, int toMove) {
            double lead = READS_SCORES == 1 ? LeadOf(rules.Scores(state), owner) : 0;
            return Judge(rules.Cells(state), owner, toMove, lead, memory);
        }

        // Alpha-beta, which tries first the moves that look best one ply ahead.
        double BestReply(TState state, int seat, int depth, double alpha, double beta) {
            TMove[] moves = rules.Moves(state).ToArray();
            if (depth == 1) isCutShort = true;
            else if (moves.Length > 1) Rank(state, seat, moves, 1, false);
            double best = seat == owner ? -Infinity : Infinity;
            for (int index = 0; index < moves.Length && (depth == 1 || index < width); index++) {
                double value = Value(rules.After(state, moves[index]), seat, depth - 1, alpha, beta);
                if (seat == owner) {
                    best = Math.Max(best, value);
                    alpha = Math.Max(alpha, value);
                } else {
                    best = Math.Min(best, value);
                    beta = Math.Min(beta, value);
                }
                if (alpha >= beta || isLate) break;
            }
            return best;
        }

        // </search>
        // <dice>
        // Expectimax: the mean over the faces, or over a sample that is the same for rival moves.
        double Average(TState state, int mover, int toMove, int depth) {
            int rollsBefore = rolls;
            long samplingsBefore = samplings;
            double allowed = samples, luckBefore = luck, weighted = 0;
            TMove[] faces = rules.Moves(state).ToArray();
            double[] weights = Array.ConvertAll(faces, face => rules.Odds(state, face));
            double total = SampleFaces(faces.Length, allowed, luck, weights);
            if (faces.Length > allowed) samplings++;
            for (int index = 0; index < faces.Length && !isLate; index++) {
                if (weights[index] <= 0) continue;
                TState rolled = rules.After(state, faces[index]);
                bool rollsAgain = rules.Turn(rolled) == Dice;
                rolls = rollsAgain ? rollsBefore + 1 : 0;
                samples = rollsAgain ? Math.Max(1, allowed * weights[index] / total) : laterSamples;
                luck = (luckBefore + 0.618034 * (index + 1)) % 1;
                weighted += weights[index] * Value(rolled, mover, depth, -Infinity, Infinity);
            }
            rolls = rollsBefore;
            samples = allowed;
            luck = luckBefore;
            double mean = weighted / total;
            // A sample is noisy, so the estimate from before the roll counts as 8 more.
            if (AFTERSTATES == 1 && rolls == 0 && samplings > samplingsBefore)
                mean += (EstimateOf(state, toMove) - mean) * 8 / (8 + allowed);
            return mean;
        }

        // </dice>
        // <secrets>
        int[] NameOf(TState state, TMove move) {
            return Array.ConvertAll(System.Text.Encoding.UTF8.GetBytes(rules.Name(state, move)), part => (int)part);
        }

        // Puts each move first with the policy's chance for it, by adding Gumbel noise.
        public void DrawOrder(TState state, TMove[] moves) {
            int[] cells = rules.Cells(state);
            SortBy(moves, Array.ConvertAll(moves, move => {
                int[] name = NameOf(state, move);
                return LogOdds(cells, owner, name, name.Length, memory) - Math.Log(-Math.Log(Lots.NextDouble()));
            }));
        }

        // </secrets>
        // <playouts>
        // Sorts the moves by tree search until the limit, and without time for that by the policy alone.
        public void GrowTree(TState state, TMove[] moves, double limit) {
            double[] tree = new double[(int)Math.Min(3e7, 2e4 + 6e6 * Math.Max(0, limit))];
            int last = rules.Played(state, 0), before = rules.Played(state, 1);
            Plant(rules.Cells(state), owner, last, before, Lots.Next(1 << 30), tree.Length, memory);
            foreach (TMove move in moves) {
                TState child = rules.After(state, move);
                AddMove(rules.Cells(child), rules.Turn(child) == Over ? 1 : 0, memory, tree);
            }
            double began = Now;
            Sprout(memory, tree);
            double longest = Now - began;
            for (began = Now; began + 2 * longest < limit; began = Now) {
                Simulate(memory, tree);
                longest = Math.Max(longest, Now - began);
            }
            SortBy(moves, moves.Select((_, index) => Merit(index, tree)).ToArray());
        }

        // </playouts>
        // Whether a position is that of the sample game after some plies.
        bool Agrees(TState state, int mover, int ply, int[] report) {
            int toMove = ToMove(state, mover), choices = toMove >= 0 ? rules.Moves(state).Count : 0;
            int[] cells = (toMove >= 0 && toMove < SEATS) || HAS_SECRETS == 0 ? rules.Cells(state) : new int[SHOWN];
            double[] scores = READS_SCORES == 1 || toMove < 0 ? rules.Scores(state) : new double[SEATS];
            if (cells.Length != SHOWN || scores.Length != SEATS)
                throw new ArgumentException($"{cells.Length} cells and {scores.Length} scores should be {SHOWN} and {SEATS}");
            return Differences(ply, cells, toMove, choices, scores, report) == 0;
        }

        // Whether some moves lead from here through the rest of the sample game.
        public bool Follow(TState state, int mover, int ply, int[] report) {
            if (!Agrees(state, mover, ply, report)) return false;
            if (ply == SAMPLE_PLIES) return true;
            int turn = rules.Turn(state);
            foreach (TMove move in rules.Moves(state).ToArray()) {
                // <secrets>
                int[] name = NameOf(state, move);
                if (IsSampleMove(ply + 1, name, name.Length, report) == 0) continue;
                // </secrets>
                TState child = rules.After(state, move);
                if (!Agrees(state, mover, ply, report)) {
                    NoteChange(ply, report);
                    return false;
                }
                if (Follow(child, turn == Dice ? mover : turn, ply + 1, report)) return true;
            }
            return false;
        }
    }

    // One of the legal moves of a seat, within the time. Level 1 is the weakest and 5 the strongest.
    public static TMove ChooseMove<TState, TMove>(Rules<TState, TMove> rules, TState state, double seconds, int level = 5) {
        var thinker = new Thinker<TState, TMove>(rules, rules.Turn(state));
        double limit = seconds * (1 - SpareShare) - SpareSeconds;
        if (level < 1 || level > 5) throw new ArgumentOutOfRangeException("level", "it must be from 1 to 5");
        int blunders = LEVELS[3 * level - 3], mistakes = LEVELS[3 * level - 2], depth = LEVELS[3 * level - 1];
        TMove[] moves = rules.Moves(state).ToArray();
        SortBy(moves, Array.ConvertAll(moves, _ => thinker.Lots.NextDouble()));
        if (moves.Length > 1 && thinker.Lots.Next(100) >= blunders) {
            // <search>
            thinker.Deepen(state, moves, depth, limit, mistakes == 0);
            // </search>
            // <secrets>
            thinker.DrawOrder(state, moves);
            // </secrets>
            // <playouts>
            thinker.GrowTree(state, moves, depth > 1 ? limit : 0);
            // </playouts>
        }
        // Each move is as likely as the next better one, times the rate of mistakes.
        int place = 0;
        while (thinker.Lots.Next(100) < mistakes) place++;
        return moves[place % moves.Length];
    }

    // <search>
    // The first of the best moves by a search of every move and face to this depth, with no clock.
    public static TMove MoveAtDepth<TState, TMove>(Rules<TState, TMove> rules, TState state, int depth) {
        int seat = rules.Turn(state);
        TMove[] moves = rules.Moves(state).ToArray();
        new Thinker<TState, TMove>(rules, seat).Rank(state, seat, moves, Math.Max(1, depth), true);
        return moves[0];
    }

    // </search>
    // Where the rules first differ from playbreed's in a sample game, or "" if they agree.
    public static string TestRules<TState, TMove>(Rules<TState, TMove> rules, TState start) {
        int[] report = new int[6];
        if (new Thinker<TState, TMove>(rules, 0).Follow(start, 0, 0, report)) return "";
        string difference = $"{FACT_NAMES[report[2]]} is {report[3]} and should be {report[4]}";
        string moves = string.Join(" ", SAMPLE_MOVES, 1, report[0]);
        return $"After {SAMPLE_MOVES[report[0]]}, {difference}. The moves so far: {moves}";
    }

    // <data>
    // </data>
}
