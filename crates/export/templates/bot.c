// Strict C hides the clock that runs while other programs do.
#if defined(__STRICT_ANSI__) && !defined(_POSIX_C_SOURCE) && !defined(__cplusplus)
#define _POSIX_C_SOURCE 199309L
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The most moves or faces that a position may have.
#ifndef MAX_MOVES
#define MAX_MOVES 100000
#endif

enum { TURN_OVER = -1, TURN_DICE = -2 };

// Your game. A state is state_size bytes of plain data, and a move is any int.
typedef struct Rules {
    size_t state_size;
    int (*turn)(const void *state);              // a seat from 0, TURN_DICE or TURN_OVER
    int (*moves)(const void *state, int *moves); // fills in the moves or faces, and returns how many
    void (*after)(const void *state, int move, void *next);
    void (*cells)(const void *state, int *cells);
    void (*scores)(const void *state, double *scores);
    // Leave these NULL unless the header asks for them.
    double (*odds)(const void *state, int face);
    int (*roller)(const void *state);
    const char *(*name)(const void *state, int move);
    int (*played)(const void *state, int ago);
} Rules;

// <model>
// An export has its player here. These stand in for it, so that this file can be checked as it is.
enum { SEATS = 2, SHOWN = 9, MEMORY = 9, AFTERSTATES = 1, READS_SCORES = 1, HAS_SECRETS = 0, SAMPLE_PLIES = 1 };
extern const int LEVELS[15];
extern const char *const SAMPLE_MOVES[], *const FACT_NAMES[];
void set_up(void);
double lead_of(const double *scores, int seat);
double judge(const int *cells, int seat, int to_move, double lead, int *memory);
double outcome(const double *scores, int seat, int depth);
double sample_faces(int count, double samples, double luck, double *weights);
int differences(int ply, const int *cells, int to_move, int choices, const double *scores, int *report);
int is_sample_move(int ply, const int *name, int length, int *report);
double log_odds(const int *cells, int seat, const int *name, int length, int *memory);
void plant(const int *cells, int seat, int last, int before, int seed, int entries, int *board);
void add_move(const int *cells, int ends, int *board, double *tree);
void sprout(int *board, double *tree);
void simulate(int *board, double *tree);
double merit(int index, const double *tree);
// </model>

// The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
static const double SPARE_SHARE = 0.1, SPARE_SECONDS = 0.001;

// The choice of one move. Values are for its owner, against whom it takes all other seats to play.
typedef struct Thinker {
    const Rules *rules;
    int owner, *memory, *found;
    unsigned long long seed;
    // <search>
    double deadline;
    int is_late;
    int is_cut_short; // whether any line has stopped before the end of the game
    int width;        // how many of the moves that look best are followed
    // </search>
    // <dice>
    int rolls;                     // how often the dice have just been rolled in a row
    double samples, later_samples; // how many faces the next roll may look at, and the rolls of later turns
    long long samplings;
    double luck;
    // </dice>
} Thinker;

// The moves of a position, a number for each, and room for the state after one. Free it by its child.
typedef struct Choices {
    void *child;
    double *merits;
    int *moves, count;
} Choices;

static double seconds_now(void) {
#if defined(CLOCK_MONOTONIC)
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
#else
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

// A random number above 0 and below 1.
static double random_share(Thinker *self) {
    self->seed = self->seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return ((double)((self->seed ^ self->seed << 21) >> 33) + 0.5) / 2147483648.0;
}

static Thinker new_thinker(const Rules *rules, int owner) {
    static Thinker blank;
    Thinker self = blank;
    set_up();
    self.rules = rules;
    self.owner = owner;
    self.memory = (int *)checked(calloc(MEMORY, sizeof(int)));
    self.found = (int *)checked(malloc(MAX_MOVES * sizeof(int)));
    self.seed = (unsigned long long)(seconds_now() * 1e9) * 0x9E3779B97F4A7C15ULL ^ (unsigned long long)time(NULL);
    // <search>
    self.deadline = HUGE_VAL;
    self.width = MAX_MOVES;
    // </search>
    // <dice>
    self.samples = self.later_samples = HUGE_VAL;
    self.luck = random_share(&self);
    // </dice>
    return self;
}

static void free_thinker(Thinker *self) {
    free(self->memory);
    free(self->found);
}

static Choices list_choices(Thinker *self, const void *state) {
    Choices choices;
    size_t room = (self->rules->state_size + 15) / 16 * 16;
    choices.count = self->rules->moves(state, self->found);
    choices.child = checked(malloc(room + (size_t)choices.count * (sizeof(double) + sizeof(int))));
    choices.merits = (double *)(void *)((char *)choices.child + room);
    choices.moves = (int *)(void *)(choices.merits + choices.count);
    for (int index = 0; index < choices.count; index++) choices.moves[index] = self->found[index];
    return choices;
}

// Sorts the moves from the highest merit down. Equal ones stay as they were.
static void sort_choices(Choices *choices) {
    for (int index = 1; index < choices->count; index++) {
        int move = choices->moves[index], place = index;
        double worth = choices->merits[index];
        for (; place > 0 && choices->merits[place - 1] < worth; place--) {
            choices->moves[place] = choices->moves[place - 1];
            choices->merits[place] = choices->merits[place - 1];
        }
        choices->moves[place] = move;
        choices->merits[place] = worth;
    }
}

// <roller>
// The seat to move once the dice have been rolled, for one of eight trials.
static int turn_after_dice(Thinker *self, const void *state, int trial, int roll) {
    int turn = self->rules->turn(state);
    if (turn != TURN_DICE || roll == 16) return turn;
    Choices faces = list_choices(self, state);
    self->rules->after(state, faces.moves[(trial + 3 * roll) % 8 * faces.count / 8], faces.child);
    turn = turn_after_dice(self, faces.child, trial, roll + 1);
    free(faces.child);
    return turn;
}

// Where the rules do not say, it is a guess: the mover, if it often moves next after the dice.
static int roller_in(Thinker *self, const void *state, int mover) {
    int given = self->rules->roller ? self->rules->roller(state) : -1, keeps = 0;
    if (given >= 0) return given;
    for (int trial = 0; trial < 8; trial++) keeps += turn_after_dice(self, state, trial, 0) == mover;
    return keeps >= 3 ? mover : (mover + 1) % SEATS;
}

// </roller>
// The seat to move, -1 at the end, or with dice next SEATS plus the seat whose roll it is.
static int to_move_in(Thinker *self, const void *state, int mover) {
    int turn = self->rules->turn(state);
    // <roller>
    if (turn == TURN_DICE) mover = roller_in(self, state, mover);
    // </roller>
    return turn == TURN_DICE ? SEATS + mover : turn;
}

// <search>
static double value_of(Thinker *self, const void *state, int mover, int depth, double alpha, double beta);

static double estimate_of(Thinker *self, const void *state, int to_move) {
    int cells[SHOWN];
    double scores[SEATS] = {0};
    self->rules->cells(state, cells);
    if (READS_SCORES) self->rules->scores(state, scores);
    return judge(cells, self->owner, to_move, READS_SCORES ? lead_of(scores, self->owner) : 0.0, self->memory);
}

// Sorts the moves from the seat's best. If it prunes, only that is sure.
static void rank_choices(Thinker *self, const void *state, int seat, Choices *choices, int depth, int prunes) {
    double alpha = -HUGE_VAL;
    for (int index = 0; index < choices->count; index++) {
        choices->merits[index] = -HUGE_VAL;
        if (self->is_late || (depth > 1 && index >= self->width)) continue;
        self->rules->after(state, choices->moves[index], choices->child);
        double value = value_of(self, choices->child, seat, depth - 1, alpha, HUGE_VAL);
        if (!self->is_late) choices->merits[index] = seat == self->owner ? value : -value;
        if (prunes && value > alpha) alpha = value;
    }
    sort_choices(choices);
}

// Alpha-beta, which tries first the moves that look best one ply ahead.
static double best_reply(Thinker *self, const void *state, int seat, int depth, double alpha, double beta) {
    Choices choices = list_choices(self, state);
    if (depth == 1) self->is_cut_short = 1;
    else if (choices.count > 1) rank_choices(self, state, seat, &choices, 1, 0);
    double best = seat == self->owner ? -HUGE_VAL : HUGE_VAL;
    for (int index = 0; index < choices.count && (depth == 1 || index < self->width); index++) {
        self->rules->after(state, choices.moves[index], choices.child);
        double value = value_of(self, choices.child, seat, depth - 1, alpha, beta);
        if (seat == self->owner) {
            if (value > best) best = value;
            if (value > alpha) alpha = value;
        } else {
            if (value < best) best = value;
            if (value < beta) beta = value;
        }
        if (alpha >= beta || self->is_late) break;
    }
    free(choices.child);
    return best;
}

// <dice>
// Expectimax: the mean over the faces, or over a sample that is the same for rival moves.
static double average(Thinker *self, const void *state, int mover, int to_move, int depth) {
    const Thinker before = *self;
    Choices faces = list_choices(self, state);
    for (int index = 0; index < faces.count; index++)
        faces.merits[index] = self->rules->odds ? self->rules->odds(state, faces.moves[index]) : 1.0;
    double total = sample_faces(faces.count, before.samples, before.luck, faces.merits), weighted = 0.0;
    self->samplings += faces.count > before.samples;
    for (int index = 0; index < faces.count && !self->is_late; index++) {
        double weight = faces.merits[index];
        if (weight <= 0.0) continue;
        self->rules->after(state, faces.moves[index], faces.child);
        int rolls_again = self->rules->turn(faces.child) == TURN_DICE;
        self->rolls = rolls_again ? before.rolls + 1 : 0;
        self->samples = rolls_again ? before.samples * weight / total : self->later_samples;
        if (self->samples < 1.0) self->samples = 1.0;
        self->luck = before.luck + 0.618034 * (index + 1);
        self->luck -= (int)self->luck;
        weighted += weight * value_of(self, faces.child, mover, depth, -HUGE_VAL, HUGE_VAL);
    }
    free(faces.child);
    self->rolls = before.rolls;
    self->samples = before.samples;
    self->luck = before.luck;
    double mean = weighted / total;
    // A sample is noisy, so the estimate from before the roll counts as 8 more.
    if (AFTERSTATES && before.rolls == 0 && self->samplings > before.samplings)
        mean += (estimate_of(self, state, to_move) - mean) * 8.0 / (8.0 + before.samples);
    return mean;
}

// </dice>
// The value of the position after a move. Beyond alpha and beta it is only a bound.
static double value_of(Thinker *self, const void *state, int mover, int depth, double alpha, double beta) {
    if (seconds_now() > self->deadline) {
        self->is_late = 1;
        return 0.0;
    }
    int to_move = to_move_in(self, state, mover);
    if (to_move < 0) {
        double scores[SEATS];
        self->rules->scores(state, scores);
        return outcome(scores, self->owner, depth);
    }
    if (to_move < SEATS && depth > 0) return best_reply(self, state, to_move, depth, alpha, beta);
    // <dice>
    if (to_move >= SEATS && (AFTERSTATES ? depth > 0 && self->rolls < 16 : self->rolls < 4))
        return average(self, state, mover, to_move, depth);
    // </dice>
    return estimate_of(self, state, to_move);
}

// Sorts the moves by ever deeper searches. The first is always finished.
static void deepen(Thinker *self, const void *state, Choices *choices, int max_depth, double deadline, int prunes) {
    int depth = 1;
    // <dice>
    self->width = 4;
    self->samples = 8.0;
    // </dice>
    while (depth <= max_depth && !self->is_late) {
        self->is_cut_short = depth == 1;
        // <dice>
        self->later_samples = self->samples > 32.0 ? self->samples / 8.0 : 4.0;
        self->samplings = 0;
        // </dice>
        rank_choices(self, state, self->owner, choices, depth, prunes);
        self->deadline = deadline;
        // <dice>
        if (self->samplings > 0 && self->samples < 512.0) {
            self->samples *= 4.0;
            continue;
        }
        if (self->samples > 32.0) self->samples = 32.0;
        // </dice>
        if (!self->is_cut_short) break;
        depth++;
    }
}

// The first of the best moves by a search of every move and face to this depth, with no clock.
int move_at_depth(const Rules *rules, const void *state, int depth) {
    Thinker self = new_thinker(rules, rules->turn(state));
    Choices choices = list_choices(&self, state);
    rank_choices(&self, state, self.owner, &choices, depth > 1 ? depth : 1, 1);
    int move = choices.moves[0];
    free(choices.child);
    free_thinker(&self);
    return move;
}

// </search>
// <secrets>
// Fills in the bytes of a move's name, of which there is room for 256, and returns how many.
static int name_of(const Rules *rules, const void *state, int move, int *name) {
    const char *text = rules->name(state, move);
    int length = 0;
    for (; length < 256 && text[length]; length++) name[length] = (unsigned char)text[length];
    return length;
}

// Puts each move first with the policy's chance for it, by adding Gumbel noise.
static void draw_order(Thinker *self, const void *state, Choices *choices) {
    int cells[SHOWN], name[256] = {0};
    self->rules->cells(state, cells);
    for (int index = 0; index < choices->count; index++) {
        int length = name_of(self->rules, state, choices->moves[index], name);
        double noise = -log(-log(random_share(self)));
        choices->merits[index] = log_odds(cells, self->owner, name, length, self->memory) + noise;
    }
    sort_choices(choices);
}

// </secrets>
// <playouts>
// Sorts the moves by tree search until the deadline, and without time for that by the policy alone.
static void grow_tree(Thinker *self, const void *state, Choices *choices, double deadline) {
    const Rules *rules = self->rules;
    int cells[SHOWN], *board = self->memory;
    int entries = (int)fmin(3e7, 2e4 + 1e7 * fmax(0.0, deadline - seconds_now()));
    double *tree = (double *)checked(calloc((size_t)entries, sizeof(double)));
    int last = rules->played ? rules->played(state, 0) : -1, before = rules->played ? rules->played(state, 1) : -1;
    rules->cells(state, cells);
    plant(cells, self->owner, last, before, (int)(1e9 * random_share(self)), entries, board);
    for (int index = 0; index < choices->count; index++) {
        rules->after(state, choices->moves[index], choices->child);
        rules->cells(choices->child, cells);
        add_move(cells, rules->turn(choices->child) == TURN_OVER, board, tree);
    }
    double began = seconds_now();
    sprout(board, tree);
    double longest = seconds_now() - began;
    for (began = seconds_now(); began + 2.0 * longest < deadline; began = seconds_now()) {
        simulate(board, tree);
        longest = fmax(longest, seconds_now() - began);
    }
    for (int index = 0; index < choices->count; index++) choices->merits[index] = merit(index, tree);
    sort_choices(choices);
    free(tree);
}

// </playouts>
// One of the legal moves of a seat, within the time. Level 1 is the weakest and 5 the strongest.
int choose_move(const Rules *rules, const void *state, double seconds, int level) {
    double deadline = seconds_now() + seconds * (1.0 - SPARE_SHARE) - SPARE_SECONDS;
    const int *setting = LEVELS + 3 * (level < 1 ? 0 : level > 5 ? 4 : level - 1);
    int blunders = setting[0], mistakes = setting[1], depth = setting[2], place = 0;
    Thinker self = new_thinker(rules, rules->turn(state));
    Choices choices = list_choices(&self, state);
    if (self.owner < 0 || self.owner >= SEATS || choices.count < 1) {
        fputs("choose_move needs a seat from 0 to be to move, and to have a move\n", stderr);
        abort();
    }
    for (int index = 0; index < choices.count; index++) choices.merits[index] = random_share(&self);
    sort_choices(&choices);
    if (choices.count > 1 && 100.0 * random_share(&self) >= blunders) {
        // <search>
        deepen(&self, state, &choices, depth, deadline, mistakes == 0);
        // </search>
        // <secrets>
        (void)depth, (void)deadline;
        draw_order(&self, state, &choices);
        // </secrets>
        // <playouts>
        grow_tree(&self, state, &choices, depth > 1 ? deadline : 0.0);
        // </playouts>
    }
    // Each move is as likely as the next better one, times the rate of mistakes.
    while (100.0 * random_share(&self) < mistakes) place++;
    int move = choices.moves[place % choices.count];
    free(choices.child);
    free_thinker(&self);
    return move;
}

// Whether some moves lead from here through the rest of the sample game.
static int follow(Thinker *self, const void *state, int mover, int ply, int *report) {
    const Rules *rules = self->rules;
    int to_move = to_move_in(self, state, mover), has_mover = to_move >= 0 && to_move < SEATS, cells[SHOWN] = {0};
    if (has_mover || !HAS_SECRETS) rules->cells(state, cells);
    double scores[SEATS] = {0};
    if (READS_SCORES || to_move < 0) rules->scores(state, scores);
    int count = to_move >= 0 ? rules->moves(state, self->found) : 0, is_followed = 0;
    if (differences(ply, cells, to_move, count, scores, report) > 0) return 0;
    if (ply == SAMPLE_PLIES) return 1;
    Choices choices = list_choices(self, state);
    for (int index = 0; index < choices.count && !is_followed; index++) {
        // <secrets>
        int name[256] = {0}, length = name_of(rules, state, choices.moves[index], name);
        if (!is_sample_move(ply + 1, name, length, report)) continue;
        // </secrets>
        rules->after(state, choices.moves[index], choices.child);
        is_followed = follow(self, choices.child, has_mover ? to_move : mover, ply + 1, report);
    }
    free(choices.child);
    return is_followed;
}

// Where the rules first differ from playbreed's in a sample game, or "" if they agree.
const char *test_rules(const Rules *rules, const void *start) {
    static char message[8000];
    int report[6] = {0};
    Thinker self = new_thinker(rules, 0);
    int is_followed = follow(&self, start, 0, 0, report);
    free_thinker(&self);
    if (is_followed) return "";
    size_t length = (size_t)snprintf(message, sizeof message, "After %s, %s is %d and should be %d. The moves so far:",
                                     SAMPLE_MOVES[report[0]], FACT_NAMES[report[2]], report[3], report[4]);
    for (int ply = 1; ply <= report[0] && length < sizeof message; ply++)
        length += (size_t)snprintf(message + length, sizeof message - length, " %s", SAMPLE_MOVES[ply]);
    return message;
}

// <data>
// </data>
