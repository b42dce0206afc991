// Paints every point that red attacks, then looks for an unpainted step.
#include <cstdio>

namespace {

struct Board {
    char piece[11][10] = {};
    bool attacked[11][10] = {};

    static bool inside(int row, int col) { return 1 <= row && row <= 10 && 1 <= col && col <= 9; }

    // Paints up to and including the first piece that follows `screens` others.
    void paint_ray(int row, int col, int down, int right, int screens) {
        for (row += down, col += right; inside(row, col) && screens >= 0; row += down, col += right) {
            if (screens == 0) attacked[row][col] = true;
            if (piece[row][col]) --screens;
        }
    }

    void paint_jumps(int row, int col, int down, int right) {
        if (!inside(row + down, col + right) || piece[row + down][col + right]) return;
        for (int side = -1; side <= 1; side += 2) {
            int r = row + 2 * down + side * right, c = col + 2 * right + side * down;
            if (inside(r, c)) attacked[r][c] = true;
        }
    }
};

const int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

bool is_checkmate(Board& board, int black_row, int black_col) {
    for (int row = black_row + 1; row <= 10; ++row) {
        if (board.piece[row][black_col] == 'G') return false;  // Black flies first.
        if (board.piece[row][black_col]) break;
    }
    for (int row = 1; row <= 10; ++row)
        for (int col = 1; col <= 9; ++col) {
            char kind = board.piece[row][col];
            if (kind == 'G') board.paint_ray(row, col, -1, 0, 0);
            for (const auto& step : STEPS) {
                if (kind == 'R' || kind == 'C') board.paint_ray(row, col, step[0], step[1], kind == 'C');
                if (kind == 'H') board.paint_jumps(row, col, step[0], step[1]);
            }
        }
    for (const auto& step : STEPS) {
        int row = black_row + step[0], col = black_col + step[1];
        if (1 <= row && row <= 3 && 4 <= col && col <= 6 && !board.attacked[row][col]) return false;
    }
    return true;
}

}  // namespace

int main() {
    int count, black_row, black_col;
    while (std::scanf("%d %d %d", &count, &black_row, &black_col) == 3 && count > 0) {
        Board board;
        while (count--) {
            char kind;
            int row, col;
            if (std::scanf(" %c %d %d", &kind, &row, &col) != 3) return 1;
            board.piece[row][col] = kind;
        }
        std::puts(is_checkmate(board, black_row, black_col) ? "YES" : "NO");
    }
}
