// Wrong: the board is one flat array with no border, so a run carries on from one edge to the opposite one.
#include <iostream>
#include <vector>

int main() {
    int cases;
    std::cin >> cases;
    while (cases--) {
        std::vector<int> cell(361);
        for (int& stone : cell) std::cin >> stone;
        auto at = [&](int i) { return i < 0 || i > 360 ? 0 : cell[i]; };
        int start = -1;
        for (int i = 0; i < 361 && start < 0; i++)
            for (int step : {1, 19, 20, -18}) {
                if (cell[i] == 0 || at(i - step) == cell[i]) continue;
                int run = 1;
                while (at(i + run * step) == cell[i]) run++;
                if (run == 5) start = i;
            }
        std::cout << at(start) << '\n';
        if (start >= 0) std::cout << start / 19 + 1 << ' ' << start % 19 + 1 << '\n';
    }
}
