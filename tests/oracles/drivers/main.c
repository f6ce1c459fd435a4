#include "bot.c"
#include <string.h>

static char **lines;
static int seats;
// With a prefix, the bot leaves these names free.
enum { Rules, Thinker, TURN_OVER, SEATS, checked, follow, judge };

// The numbers of a node, which last until the next call. Returns its name.
static double numbers[10000];
static int number_count;
static const char *read_node(int index) {
    char *word = lines[index], *name = strrchr(word, ' ');
    for (number_count = 0; word < name; number_count++) numbers[number_count] = strtod(word, &word);
    return name + 1;
}

static double field(const void *state, int place) {
    char *word = lines[*(const int *)state];
    for (; place > 0; place--) word = strchr(word, ' ') + 1;
    return strtod(word, NULL);
}

static int turn_of(const void *state) { return (int)field(state, 1); }
static void after_move(const void *state, int move, void *next) { (void)state, *(int *)next = move; }
static double odds_of(const void *state, int face) { return (void)state, field(&face, 6); }
static int roller_of(const void *state) { return (int)field(state, 2); }
static const char *move_name(const void *state, int move) { return (void)state, read_node(move); }
static int played_at(const void *state, int ago) { return (int)field(state, 3 + ago); }

static int moves_of(const void *state, int *moves) {
    int first = (int)field(state, 0), count = (int)field(state, 5);
    for (int place = 0; place < count; place++) moves[place] = first + place;
    return count;
}

static void cells_of(const void *state, int *cells) {
    read_node(*(const int *)state);
    for (int at = 7 + seats; at < number_count; at++) cells[at - 7 - seats] = (int)numbers[at];
}

static void scores_of(const void *state, double *scores) {
    for (int seat = 0; seat < seats; seat++) scores[seat] = field(state, 7 + seat);
}

int main(void) {
    const my_Rules rules = {sizeof(int), turn_of, moves_of,  after_move, cells_of,
                         scores_of,   odds_of, roller_of, move_name,  played_at};
    FILE *file = fopen("tree.txt", "r");
    char *text = (char *)calloc(1 << 28, 1), **all = (char **)calloc(1 << 22, sizeof(char *));
    int task_count, count = 0;
    if (!file || !text || !all || !fread(text, 1, (1 << 28) - 1, file)) return 1;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) all[count++] = line;
    sscanf(all[0], "%d %d", &seats, &task_count);
    lines = all + 1 + task_count;
    for (int task = 1; task <= task_count; task++) {
        int kind, state, number, level;
        sscanf(all[task], "%d %d %d %d", &kind, &state, &number, &level);
        if (kind == 0) printf("%d\n", my_self_test());
        if (kind == 1) printf("%s\n", my_test_rules(&rules, &state));
        if (kind == 2) printf("%d\n", my_choose_move(&rules, &state, number / 1000.0, level));
        if (kind == 3) printf("%d\n", my_move_at_depth(&rules, &state, number));
    }
    free(text);
    free(all);
    return fclose(file);
}
