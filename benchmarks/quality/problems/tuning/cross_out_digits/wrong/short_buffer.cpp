// bound: its line buffer holds only 999 digits, so the 1000th is read as k
#include <cstdio>
#include <string>
int main() {
    char x[1000];
    int k;
    fgets(x, sizeof x, stdin);
    scanf("%d", &k);
    std::string out;
    for (int i = 0; x[i] >= '0'; i++) {
        while (k && !out.empty() && out.back() > x[i]) out.pop_back(), k--;
        out += x[i];
    }
    out.resize(out.size() - k);
    while (out.size() > 1 && out[0] == '0') out.erase(0, 1);
    puts(out.c_str());
}
