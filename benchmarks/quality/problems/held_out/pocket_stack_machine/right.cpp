#include <iostream>
#include <string>
#include <vector>
int fail() {
    std::cout << "ERROR\n";
    return 0;
}
int main() {
    int n;
    std::cin >> n;
    std::vector<long long> st;
    while (n--) {
        std::string op;
        std::cin >> op;
        if (op == "PUSH") {
            long long x;
            std::cin >> x;
            st.push_back(x);
            continue;
        }
        if (st.size() < (op == "POP" || op == "DUP" ? 1u : 2u)) return fail();
        long long b = st.back();
        if (op == "DUP") {
            st.push_back(b);
            continue;
        }
        st.pop_back();
        if (op == "SWAP") st.insert(st.end() - 1, b);
        if (op == "ADD") st.back() += b;
        if (op == "DIV") {
            if (b == 0) return fail();
            st.back() /= b;
        }
    }
    if (st.empty()) std::cout << "EMPTY\n";
    else std::cout << st.back() << "\n";
}
