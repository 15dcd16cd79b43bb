// Traffic Jam, by breadth-first search. A state is the vehicles' positions, as a number in base 5.
#include <stdio.h>

#define STATES 9765625

static int vehicles, length[10], lane[10], is_horizontal[10], weight[10];
static int queue[STATES], distance[STATES], stamp[STATES], scenario;

static int square(int vehicle, int along) {
    return is_horizontal[vehicle] ? 6 * lane[vehicle] + along : 6 * along + lane[vehicle];
}

static int fewest_moves(int start) {
    int head = 0, tail = 1;
    queue[0] = start;
    stamp[start] = scenario;
    distance[0] = 0;
    while (head < tail) {
        int state = queue[head], position[10], owner[36] = {0};
        for (int v = 0; v < vehicles; v++) {
            position[v] = state / weight[v] % 5;
            for (int k = 0; k < length[v]; k++) owner[square(v, position[v] + k)] = 1;
        }
        int nose = position[0] + length[0];
        while (nose < 6 && !owner[square(0, nose)]) nose++;
        if (nose == 6) return distance[head] + 1;
        for (int v = 0; v < vehicles; v++) {
            for (int step = -1; step <= 1; step += 2) {
                for (int to = position[v] + step; to >= 0 && to + length[v] <= 6; to += step) {
                    if (owner[square(v, step < 0 ? to : to + length[v] - 1)]) break;
                    int next = state + (to - position[v]) * weight[v];
                    if (stamp[next] == scenario) continue;
                    stamp[next] = scenario;
                    queue[tail] = next;
                    distance[tail] = distance[head] + 1;
                    tail++;
                }
            }
        }
        head++;
    }
    return 0;
}

int main(void) {
    while (scanf("%d", &vehicles) == 1 && vehicles != 0) {
        char grid[36];
        int start = 0;
        for (int at = 0; at < 36; at++) scanf(" %c", &grid[at]);
        for (int v = 0; v < vehicles; v++) {
            int letter = v == 0 ? 'x' : 'a' + v - 1, first = 0;
            while (grid[first] != letter) first++;
            length[v] = 0;
            for (int at = first; at < 36; at++) length[v] += grid[at] == letter;
            is_horizontal[v] = grid[first + 1] == letter;
            lane[v] = is_horizontal[v] ? first / 6 : first % 6;
            weight[v] = v == 0 ? 1 : 5 * weight[v - 1];
            start += weight[v] * (is_horizontal[v] ? first % 6 : first / 6);
        }
        scenario++;
        int moves = fewest_moves(start);
        if (moves == 0) printf("You are trapped in scenario #%d.\n", scenario);
        else printf("Scenario #%d requires %d moves.\n", scenario, moves);
    }
}
