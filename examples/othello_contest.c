// An Othello bot for a contest, around the file that `playbreed export --bot -o bot.c` writes.
//
// Each line of input is a board and the side to move: 64 of X, O and . from a1 to h8, a space, and X or O.
// It answers each with a move, such as f5 or pass. Its arguments are the seconds for a move, and the level.
#include "bot.c"

#include <stdint.h>

// Bit 0 is a1 and bit 63 is h8, as the bot numbers its cells.
typedef struct Board {
    uint64_t discs[2];
    int seat;
} Board;

enum { PASS = 64 };

static uint64_t step(uint64_t discs, int direction) {
    const uint64_t not_a = 0xfefefefefefefefe, not_h = 0x7f7f7f7f7f7f7f7f;
    const uint64_t landings[8] = {not_a, not_h, ~0ULL, not_a, not_h, not_a, ~0ULL, not_h};
    const int distances[4] = {1, 7, 8, 9};
    return (direction < 4 ? discs << distances[direction] : discs >> distances[direction - 4]) & landings[direction];
}

// The discs of the other side that lie in an unbroken line from some squares.
static uint64_t run_from(uint64_t squares, uint64_t theirs, int direction) {
    uint64_t run = step(squares, direction) & theirs;
    for (int length = 1; length < 6; length++) run |= step(run, direction) & theirs;
    return run;
}

static uint64_t legal_squares(const Board *board, int seat) {
    uint64_t mine = board->discs[seat], theirs = board->discs[1 - seat], squares = 0;
    for (int direction = 0; direction < 8; direction++) squares |= step(run_from(mine, theirs, direction), direction);
    return squares & ~(mine | theirs);
}

static int turn(const void *state) {
    const Board *board = (const Board *)state;
    return legal_squares(board, 0) || legal_squares(board, 1) ? board->seat : TURN_OVER;
}

static int list_moves(const void *state, int *moves) {
    uint64_t squares = legal_squares((const Board *)state, ((const Board *)state)->seat);
    int count = 0;
    for (int square = 0; square < 64; square++)
        if (squares >> square & 1) moves[count++] = square;
    if (count == 0) moves[count++] = PASS;
    return count;
}

static void after(const void *state, int move, void *next) {
    Board board = *(const Board *)state;
    uint64_t *mine = &board.discs[board.seat], *theirs = &board.discs[1 - board.seat];
    if (move != PASS) {
        uint64_t square = 1ULL << move, turned = 0;
        for (int direction = 0; direction < 8; direction++) {
            uint64_t run = run_from(square, *theirs, direction);
            if (step(run, direction) & *mine) turned |= run;
        }
        *mine |= square | turned;
        *theirs &= ~turned;
    }
    board.seat = 1 - board.seat;
    *(Board *)next = board;
}

static void read_cells(const void *state, int *cells) {
    const uint64_t *discs = ((const Board *)state)->discs;
    for (int square = 0; square < 64; square++) cells[square] = (discs[0] >> square & 1) + 2 * (discs[1] >> square & 1);
}

static void count_discs(const void *state, double *scores) {
    for (int seat = 0; seat < 2; seat++) {
        scores[seat] = 0;
        for (uint64_t discs = ((const Board *)state)->discs[seat]; discs; discs &= discs - 1) scores[seat]++;
    }
}

int main(int argc, char **argv) {
    const Rules rules = {sizeof(Board), turn, list_moves, after, read_cells, count_discs, NULL, NULL, NULL, NULL};
    const Board start = {{0x0000000810000000, 0x0000001008000000}, 0};
    const char *difference = test_rules(&rules, &start);
    if (*difference) return fprintf(stderr, "%s\n", difference), 1;

    char squares[65], side[2];
    while (scanf("%64s %1s", squares, side) == 2) {
        Board board = {{0, 0}, side[0] == 'O'};
        for (int square = 0; square < 64 && squares[square]; square++)
            if (squares[square] != '.') board.discs[squares[square] == 'O'] |= 1ULL << square;
        int move = choose_move(&rules, &board, argc > 1 ? atof(argv[1]) : 0.1, argc > 2 ? atoi(argv[2]) : 5);
        if (move == PASS) puts("pass");
        else printf("%c%d\n", 'a' + move % 8, 1 + move / 8);
        fflush(stdout);
    }
    return 0;
}
