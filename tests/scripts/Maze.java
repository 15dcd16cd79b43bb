package course;

import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** N-Credible Mazes by union-find, as a submission for class.sh. */
public class Maze {
    static Scanner input = new Scanner(System.in);
    static Map<Long, Long> parents = new HashMap<>();

    static long point(long first, int dimensions) {
        for (int axis = 1; axis < dimensions; axis++) first = 10 * first + input.nextInt();
        return first;
    }

    static long root(long point) {
        long parent = point;
        while (parents.containsKey(parent)) parent = parents.get(parent);
        return parent;
    }

    public static void main(String[] arguments) {
        for (int maze = 1, dimensions; (dimensions = input.nextInt()) != 0; maze++) {
            parents.clear();
            long start = point(input.nextInt(), dimensions), end = point(input.nextInt(), dimensions);
            for (int first; (first = input.nextInt()) >= 0;) {
                long from = root(point(first, dimensions)), to = root(point(input.nextInt(), dimensions));
                if (from != to) parents.put(from, to);
            }
            System.out.println("Maze #" + maze + (root(start) == root(end) ? " can" : " cannot") + " be travelled");
        }
    }
}
