// M.A.R.I., by backtracking. It answers one room, and prints the first solution that it finds.
#include <stdio.h>
#include <string.h>

enum { P1, P2, TL, TR, ZL, ZR, X2, UK, BK, NOP };
static const char *NAMES[] = {"p1", "p2", "tl", "tr", "zl", "zr", "x2", "uk", "bk", "nop"};
static const int DOWN[] = {-1, 0, 1, 0}, RIGHT[] = {0, 1, 0, -1};

typedef struct {
    char tiles[7][5];
    int row, column, facing, needs_key, size, set[10], swapped[10];
} Game;

static int unused[10], room_has_key;
static Game played[11];

static int tile(const Game *game, int row, int column) {
    if (row < 0 || row >= 7 || column < 0 || column >= 5) return '#';
    return game->tiles[row][column];
}

static int step(Game *game) {
    game->row += DOWN[game->facing];
    game->column += RIGHT[game->facing];
    int here = tile(game, game->row, game->column);
    if (here == '#' || here == 'd') return 0;
    if (here == 'G') {
        int row = game->row + DOWN[game->facing], column = game->column + RIGHT[game->facing];
        if (tile(game, row, column) != '.') return 0;
        game->tiles[row][column] = 'G';
        game->tiles[game->row][game->column] = '.';
    }
    return 1;
}

static int slide_door(Game *game) {
    char *track = (char *)game->tiles;
    while (*track != 'd' && *track != 'r') track++;
    char first = track[0];
    track[0] = track[2];
    track[2] = first;
    return room_has_key && !game->needs_key && tile(game, game->row, game->column) != 'd';
}

static int perform(Game *game, int index) {
    int op = game->set[index];
    if (op == P1 && !step(game)) return 0;
    if (op == P2 && !(step(game) && step(game))) return 0;
    if (op == UK && !slide_door(game)) return 0;
    if (op == ZL || op == ZR) {
        op = (op == ZL) != game->swapped[index] ? TL : TR;
        game->swapped[index] = !game->swapped[index];
    }
    if (op == TL) game->facing = (game->facing + 3) % 4;
    if (op == TR) game->facing = (game->facing + 1) % 4;
    if (tile(game, game->row, game->column) == 'k') {
        game->tiles[game->row][game->column] = '.';
        game->needs_key = 0;
    }
    return 1;
}

static int run(Game *game) {
    for (int index = 0; index + 1 < game->size; index++)
        if (game->set[index] == NOP) return 0;
    for (int index = 0; index < game->size && game->set[index] != BK; index++) {
        if (game->set[index] == X2 && (index + 1 == game->size || !perform(game, index + 1))) return 0;
        if (!perform(game, index)) return 0;
    }
    return 1;
}

// Returns the number of the turn that wins, or 0.
static int search(int turn) {
    for (int op = P1; op <= NOP; op++) {
        for (int gap = 0; unused[op] > 0 && gap <= played[turn - 1].size; gap++) {
            Game *game = &played[turn];
            *game = played[turn - 1];
            for (int index = game->size; index > gap; index--) {
                game->set[index] = game->set[index - 1];
                game->swapped[index] = game->swapped[index - 1];
            }
            game->set[gap] = op;
            game->swapped[gap] = 0;
            game->size++;
            if (!run(game)) continue;
            if (tile(game, game->row, game->column) == 'E' && !game->needs_key) return turn;
            unused[op]--;
            int last = search(turn + 1);
            unused[op]++;
            if (last != 0) return last;
        }
    }
    return 0;
}

int main(void) {
    char line[64];
    Game *game = &played[0];
    fgets(line, sizeof line, stdin);
    for (char *word = strtok(line, " \n"); word != NULL; word = strtok(NULL, " \n")) {
        int op = P1;
        while (strcmp(word, NAMES[op]) != 0) op++;
        if (word == line) game->set[game->size++] = op;
        else unused[op]++;
    }
    for (int row = 0; row < 7; row++) {
        for (int column = 0; column < 5; column++) {
            char *here = &game->tiles[row][column];
            scanf(" %c", here);
            if (*here == 'k') game->needs_key = room_has_key = 1;
            if (*here >= '0' && *here <= '3') {
                game->row = row;
                game->column = column;
                game->facing = *here - '0';
                *here = '.';
            }
        }
    }
    int last = search(1);
    for (int turn = 1; turn <= last; turn++)
        for (int index = 0; index < played[turn].size; index++)
            printf("%s%c", NAMES[played[turn].set[index]], index + 1 < played[turn].size ? ' ' : '\n');
}
