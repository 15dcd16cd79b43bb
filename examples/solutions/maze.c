// N-Credible Mazes: the points are sorted to number them, and a breadth-first search follows the paths.
#include <stdio.h>
#include <stdlib.h>

static long long *ends, *points;
static int count, capacity, dimensions;

static void read_point(int first) {
    long long key = first;
    for (int axis = 1; axis < dimensions; axis++) {
        int digit;
        scanf("%d", &digit);
        key = key * 10 + digit;
    }
    if (count == capacity) {
        capacity = 2 * capacity + 4;
        ends = realloc(ends, capacity * sizeof *ends);
    }
    ends[count++] = key;
}

static int compare(const void *a, const void *b) {
    long long left = *(const long long *)a, right = *(const long long *)b;
    return (left > right) - (left < right);
}

// The first place of a point among the sorted ones.
static int number(int end) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (points[middle] < ends[end]) low = middle + 1;
        else high = middle;
    }
    return low;
}

// Ends 0 and 1 are the start and the goal. Each later pair is a path.
static int can_be_travelled(void) {
    int *first = calloc(4 * count, sizeof *first), *next = first + count, *seen = next + count, *queue = seen + count;
    for (int end = 2; end < count; end++) {
        int point = number(end);
        next[end] = first[point];
        first[point] = end;
    }
    int tail = 1;
    queue[0] = number(0);
    seen[queue[0]] = 1;
    for (int head = 0; head < tail; head++) {
        for (int end = first[queue[head]]; end != 0; end = next[end]) {
            int point = number(end ^ 1);
            if (seen[point]) continue;
            seen[point] = 1;
            queue[tail++] = point;
        }
    }
    int answer = seen[number(1)];
    free(first);
    return answer;
}

int main(void) {
    int maze = 0;
    while (scanf("%d", &dimensions) == 1 && dimensions != 0) {
        int digit;
        count = 0;
        while (scanf("%d", &digit) == 1 && digit >= 0) read_point(digit);
        points = realloc(points, count * sizeof *points);
        for (int end = 0; end < count; end++) points[end] = ends[end];
        qsort(points, count, sizeof *points, compare);
        maze++;
        printf("Maze #%d %s be travelled\n", maze, can_be_travelled() ? "can" : "cannot");
    }
}
