// As faults.c, for what only C++ can do wrong.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

bool not_after(int *a, int *b) {
    return *a <= *b;  // loose
}

int without_return(int n) {  // return
    if (n < 0) return 1;
    puts("");
}

int main() {
    char word[16];
    int n;
    scanf("%15s %d", word, &n);
    std::string mode = word;
    std::vector<int> some(5), none;
    if (mode == "vector") printf("%d", some[n]);  // vector
    if (mode == "at") printf("%d", some.at(n));  // at
    if (mode == "empty") printf("%d", none.back());  // empty
    if (mode == "sort" || mode == "large") {
        std::vector<int *> equal(n, &n);
        std::sort(equal.begin(), equal.end(), not_after);  // sort large
    }
    if (mode == "return") printf("%d", without_return(n));
    if (mode == "caught")
        for (int i = 0; i < n; i++) try { some.at(9); } catch (...) { char scratch[99] = {}; none.push_back(scratch[i % 99]); }
    if (mode == "search") {
        some.resize(n);
        for (int i = 0; i < n; i++) some[0] += *std::lower_bound(some.begin(), some.end(), 0);
    }
    if (mode == "hold") some.assign(n, 1);
    while (mode == "spin") scanf("%d", &n);
    puts("1");
}
