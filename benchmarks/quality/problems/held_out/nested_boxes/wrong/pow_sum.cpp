// precision: adds pow(2, depth) to the total, which rounds it to a double
#include <cmath>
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
            if (s[i - 1] == '(') total += std::pow(2, depth);
        }
    }
    std::cout << total << "\n";
}
