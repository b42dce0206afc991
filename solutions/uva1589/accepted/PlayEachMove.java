// Plays each black move on a copy of the board, then generates red's captures.
import java.util.Scanner;

public class PlayEachMove {
    private static final char EMPTY = 0, BLACK = 'g';
    private static final int[][] WAYS = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    private static char at(char[][] board, int row, int col) {
        return row < 1 || row > 10 || col < 1 || col > 9 ? EMPTY : board[row][col];
    }

    /** The piece met along a line after passing `skip` others. */
    private static char meet(char[][] board, int row, int col, int[] way, int skip) {
        for (int distance = 1; distance < 10; distance++) {
            char piece = at(board, row + distance * way[0], col + distance * way[1]);
            if (piece != EMPTY && skip-- == 0) return piece;
        }
        return EMPTY;
    }

    private static boolean captures(char[][] board, int row, int col, int[] way) {
        switch (board[row][col]) {
            case 'G':
            case 'R':
                return meet(board, row, col, way, 0) == BLACK;
            case 'C':
                return meet(board, row, col, way, 1) == BLACK;
            case 'H':
                int r = row + 2 * way[0], c = col + 2 * way[1];
                return at(board, row + way[0], col + way[1]) == EMPTY
                        && (at(board, r + way[1], c + way[0]) == BLACK || at(board, r - way[1], c - way[0]) == BLACK);
            default:
                return false;
        }
    }

    private static boolean redWins(char[][] board) {
        for (int row = 1; row <= 10; row++)
            for (int col = 1; col <= 9; col++)
                for (int[] way : WAYS)
                    if (captures(board, row, col, way)) return true;
        return false;
    }

    private static boolean isCheckmate(char[][] board, int row, int col) {
        if (meet(board, row, col, WAYS[1], 0) == 'G') return false; // Black flies first.
        for (int[] way : WAYS) {
            int r = row + way[0], c = col + way[1];
            if (r < 1 || r > 3 || c < 4 || c > 6) continue;
            char[][] next = new char[board.length][];
            for (int i = 0; i < board.length; i++) next[i] = board[i].clone();
            next[r][c] = BLACK;
            if (!redWins(next)) return false;
        }
        return true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int count = in.nextInt(); count > 0; count = in.nextInt()) {
            int row = in.nextInt(), col = in.nextInt();
            char[][] board = new char[11][10];
            while (count-- > 0) {
                char kind = in.next().charAt(0);
                board[in.nextInt()][in.nextInt()] = kind;
            }
            System.out.println(isCheckmate(board, row, col) ? "YES" : "NO");
        }
    }
}
