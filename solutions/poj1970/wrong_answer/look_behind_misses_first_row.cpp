// Wrong: the look behind a five tests `row > 0` for `row >= 0`, so a sixth stone in the top row goes unseen.
#include <array>
#include <iostream>
#include <string>

using Board = std::array<std::array<int, 19>, 19>;

std::string result(const Board& b) {
    const int dirs[4][2] = {{0, 1}, {1, 0}, {1, 1}, {-1, 1}};
    for (int r = 0; r < 19; ++r)
        for (int c = 0; c < 19; ++c)
            for (const auto& d : dirs) {
                int pr = r - d[0], pc = c - d[1], run = 0;
                if (b[r][c] == 0) continue;
                if (pr > 0 && pr < 19 && pc >= 0 && b[pr][pc] == b[r][c]) continue;
                for (int i = r, j = c; i >= 0 && i < 19 && j < 19 && b[i][j] == b[r][c]; i += d[0], j += d[1]) ++run;
                if (run == 5)
                    return std::to_string(b[r][c]) + "\n" + std::to_string(r + 1) + " " + std::to_string(c + 1);
            }
    return "0";
}

int main() {
    int t;
    std::cin >> t;
    for (Board b; t--;) {
        for (auto& row : b)
            for (int& stone : row) std::cin >> stone;
        std::cout << result(b) << "\n";
    }
}
