// Wrong: the test for the start of a vertical run compares a stone with itself, so only row 1 passes it.
#include <iostream>
using namespace std;

int b[21][21];

bool five(int r, int c, int dr, int dc) {
    int count = 0;
    for (int colour = b[r][c]; b[r][c] == colour; r += dr, c += dc) count++;
    return count == 5;
}

int main() {
    int t;
    for (cin >> t; t > 0; t--) {
        for (int r = 1; r < 20; r++)
            for (int c = 1; c < 20; c++) cin >> b[r][c];
        int row = 0, col = 0;
        for (int r = 1; r < 20; r++)
            for (int c = 1; c < 20; c++) {
                int v = b[r][c];
                if (v == 0) continue;
                if ((c == 1 || b[r][c - 1] != v) && five(r, c, 0, 1)) row = r, col = c;
                if ((r == 1 || b[r][c] != v) && five(r, c, 1, 0)) row = r, col = c;
                if (b[r - 1][c - 1] != v && five(r, c, 1, 1)) row = r, col = c;
                if (b[r + 1][c - 1] != v && five(r, c, -1, 1)) row = r, col = c;
            }
        cout << b[row][col] << endl;
        if (row) cout << row << " " << col << endl;
    }
}
