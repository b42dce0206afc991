// logic: prices an empty box at twice its depth instead of a power of two
#include <iostream>
#include <string>
int main() {
    std::string s;
    std::cin >> s;
    long long total = 0;
    int depth = 0;
    for (size_t i = 0; i < s.size(); i++) {
        if (s[i] == '(') {
            depth++;
        } else {
            depth--;
            if (s[i - 1] == '(') total += depth ? 2 * depth : 1;
        }
    }
    std::cout << total << "\n";
}
