// Keeps each row as a mask of bits, and tests all the columns of a row at once.
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

public class RowMasks {
    private static final int SIZE = 19;
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {-1, 1}};

    /** The columns of `row` from which a stone lies `steps` points away. */
    private static int ahead(int[] rows, int row, int[] direction, int steps) {
        int other = row + steps * direction[0], shift = steps * direction[1];
        if (other < 1 || other > SIZE) return 0;
        return shift >= 0 ? rows[other] >> shift : rows[other] << -shift;
    }

    private static String answer(int[][] masks) {
        for (int colour = 1; colour <= 2; colour++)
            for (int row = 1; row <= SIZE; row++)
                for (int[] direction : DIRECTIONS) {
                    int[] rows = masks[colour];
                    int starts = ~ahead(rows, row, direction, -1) & ~ahead(rows, row, direction, 5);
                    for (int steps = 0; steps < 5; steps++) starts &= ahead(rows, row, direction, steps);
                    if (starts != 0) return colour + "\n" + row + " " + Integer.numberOfTrailingZeros(starts);
                }
        return "0";
    }

    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));
        in.nextToken();
        for (int boards = (int) in.nval; boards > 0; boards--) {
            int[][] masks = new int[3][SIZE + 1];
            for (int row = 1; row <= SIZE; row++)
                for (int col = 1; col <= SIZE; col++) {
                    in.nextToken();
                    masks[(int) in.nval][row] |= 1 << col;
                }
            System.out.println(answer(masks));
        }
    }
}
