// A stand-in for a part of testlib.h, for checkers, interactors and validators. It is not testlib's code.
//
// A program that compiles with it must give the verdict and the score that it gives with testlib 0.9.45.
// So testlib's oddities are kept, and what cannot be matched is left undeclared. Only messages differ.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_

#if defined(EJUDGE) || defined(CONTESTER) || defined(TESTSYS) || defined(CMS) || defined(THEMIS) || \
    defined(FOR_WINDOWS) || defined(ENABLE_UNEXPECTED_EOF) || defined(__FAST_MATH__) || \
    defined(TESTLIB_THROW_EXIT_EXCEPTION_INSTEAD_OF_EXIT) || defined(OK_EXIT_CODE) || \
    defined(WA_EXIT_CODE) || defined(PE_EXIT_CODE) || defined(FAIL_EXIT_CODE) || \
    defined(POINTS_EXIT_CODE) || defined(PC_BASE_EXIT_CODE)
#error "a macro asks for a mode of testlib that the stand-in lacks"
#endif

// Programs lean on these headers, which also decide what a call such as abs(0.5) means.
#define random stand_in_hidden_random  // Programs may use that name for their own ends.
#include <algorithm>
#include <cstdlib>
#include <stdlib.h>
#undef random
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <stdarg.h>
#include <string>
#include <unistd.h>
#include <vector>

static_assert(sizeof(int) == 4, "int must not be redefined before testlib.h");

#define LF ((char)10)
#define CR ((char)13)
#define TAB ((char)9)
#define SPACE ((char)32)
#define EOFC (255)
#define I64 "%lld"
#define U64 "%llu"
#define NORETURN __attribute__((noreturn))
#define _pc(share) (TResult(_partially + (share)))
#define ensure(condition) stand_in_ensure((condition), "this does not hold: " #condition)
// Declares `text`, which is a function's last named parameter filled in as by printf.
#define STAND_IN_TEXT(last) \
    va_list rest; va_start(rest, last); std::string text = stand_in::filled(last, rest); va_end(rest)

enum TMode { _input, _output, _answer };
enum TResult : int { _ok, _wa, _pe, _fail, _dirt, _points, _unexpected_eof = 8, _partially = 16 };

NORETURN inline void quit(TResult result, const std::string &message);

namespace stand_in {
using Text = const std::string &;
enum { unregistered, checker, interactor, validator } role;
bool may_end, has_case;
int test_case;
std::string report_file;

inline std::string filled(Text form, va_list values) {
    char *made;
    if (vasprintf(&made, form.c_str(), values) < 0) std::abort();
    std::string text = made;
    std::free(made);
    return text;
}
template <class T> std::string shown(const T &value, std::true_type) { return std::to_string(+value); }
template <class T> std::string shown(const T &value, std::false_type) {
    std::stringstream stream;
    std::string first_word;
    stream << value;
    stream >> first_word;
    return first_word;
}
inline bool is_huge(double value) { return std::fabs(value) > 1e300; }
}  // namespace stand_in

// Text and numbers.

template <class C> bool isEof(C c) { return c == EOFC; }
template <class C> bool isEoln(C c) { return c == LF || c == CR; }
template <class C> bool isBlanks(C c) { return isEoln(c) || c == SPACE || c == TAB; }
template <class T> std::string vtos(const T &value) { return stand_in::shown(value, std::is_integral<T>()); }
template <class T> std::string toString(const T &value) { return vtos(value); }
inline std::string format(const char *form, ...) { STAND_IN_TEXT(form); return text; }
inline std::string format(const std::string form, ...) { STAND_IN_TEXT(form); return text; }
inline std::string upperCase(std::string s) { for (char &c : s) c -= 32 * (c >= 'a' && c <= 'z'); return s; }
inline std::string lowerCase(std::string s) { for (char &c : s) c += 32 * (c >= 'A' && c <= 'Z'); return s; }
inline std::string trim(const std::string &s) {
    size_t first = s.find_first_not_of(" \t\r\n");
    return first == s.npos ? "" : s.substr(first, s.find_last_not_of(" \t\r\n") + 1 - first);
}
inline std::string compress(const std::string &s) {
    std::string cut = s.size() > 64 ? s.substr(0, 30) + "..." + s.substr(s.size() - 31) : s;
    std::replace(cut.begin(), cut.end(), '\0', '~');
    return cut;
}
inline std::string englishEnding(int n) {
    int last = n % 100 / 10 == 1 ? 0 : n % 10;
    return last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
}
inline std::vector<std::string> split(const std::string &s, const std::string &gaps) {
    std::vector<std::string> parts(1);
    for (char c : s)
        if (gaps.find(c) == gaps.npos) parts.back() += c;
        else parts.emplace_back();
    return parts;
}
inline std::vector<std::string> split(stand_in::Text s, char gap) { return split(s, std::string(1, gap)); }
template <class It, class Gap> std::string join(It at, It end, Gap gap) {
    std::stringstream stream;
    if (at != end) stream << *at++;
    while (at != end) stream << gap, stream << *at++;
    return stream.str();
}
template <class It> std::string join(It at, It end) { return join(at, end, ' '); }
template <class C, class Gap> std::string join(const C &c, Gap gap) { return join(c.begin(), c.end(), gap); }
template <class C> std::string join(const C &c) { return join(c, ' '); }

inline bool doubleCompare(double expected, double found, double error) {
    if (std::isnan(expected) || std::isnan(found)) return std::isnan(expected) && std::isnan(found);
    if (stand_in::is_huge(expected) || stand_in::is_huge(found))
        return stand_in::is_huge(expected) && stand_in::is_huge(found) && (expected > 0) == (found > 0);
    error += 1e-15;
    double one = expected * (1 - error), other = expected * (1 + error);
    bool is_between = (one <= found && found <= other) || (other <= found && found <= one);
    return is_between || std::fabs(found - expected) <= error;
}
inline double doubleDelta(double expected, double found) {
    double gap = std::fabs(found - expected), size = std::fabs(expected);
    return size > 1e-9 && !(gap < gap / size) ? gap / size : gap;
}

// testlib's patterns are no regular expressions. A repeat never gives back what it took, spaces are dropped,
// and brackets group only where they enclose all that is left of the pattern.
class pattern {
public:
    pattern(std::string text) : source(text) {
        Marks marks;
        for (size_t at = 0; at < text.size(); at++)
            if (text[at] == '\\') marks.push_back(text[++at] + escaped);
            else if (text[at] != ' ') marks.push_back(text[at]);
        parse(marks.begin(), marks.end());
    }
    pattern(const char *text) : pattern(std::string(text)) {}
    std::string src() const { return source; }
    bool matches(const std::string &text) const { return fits(0, text, 0); }

private:
    using Marks = std::vector<int>;  // Characters. One after a backslash is shifted, and so is no operator.
    using At = Marks::const_iterator;
    enum { escaped = 1024 };
    struct Step { bool takes[256]; int least, most; Marks next; };  // Any of the `next` steps may follow.
    std::string source;
    std::vector<Step> steps;

    void require(bool is_sound) const { if (!is_sound) quit(_fail, "the pattern " + source + " is broken"); }
    int parse(At at, At end) {
        require(at != end);
        int place = steps.size(), depth = 0;
        steps.emplace_back();
        Step step = Step();
        At start = at, first_closed = end;
        for (At one = at; one != end; one++) {
            if (*one == '(') depth++;
            else if (*one != ')') require(depth >= 0);
            else if (--depth == 0 && first_closed == end) first_closed = one;
            if (*one == '|' && depth == 0) step.next.push_back(parse(start, one)), start = one + 1;
        }
        require(depth == 0);
        if (start != at) step.next.push_back(parse(start, end));
        else if (*at == '(' && first_closed == end - 1) step.next.push_back(parse(at + 1, end - 1));
        else if ((at = parse_count(parse_set(at, end, step), end, step)) != end)
            step.next.push_back(parse(at, end));
        steps[place] = step;
        return place;
    }
    At parse_set(At at, At end, Step &step) const {
        if (*at != '[') return step.takes[*at & 255] = true, at + 1;
        bool is_negated = ++at != end && *at == '^';
        for (at += is_negated; at != end && *at != ']'; at++) {
            char low = char(*at);
            if (end - at > 2 && at[1] == '-' && at[2] != ']') at += 2;
            require(low <= char(*at));
            for (int c = low; c <= char(*at); c++) step.takes[c & 255] = true;
        }
        require(at != end);
        for (int c = 0; is_negated && c < 256; c++) step.takes[c] = c < 255 && !step.takes[c];
        return at + 1;
    }
    At parse_count(At at, At end, Step &step) const {
        int sign = at == end ? 0 : *at;
        step.least = sign != '?' && sign != '*';
        step.most = sign == '*' || sign == '+' ? INT_MAX : 1;
        if (sign != '{') return at + (sign == '?' || step.most > 1);
        At close = std::find(at, end, '}'), comma = std::find(at, close, ',');
        require(close != end);
        At last = close - (close[-1] == ',');  // So {2,} is {2}.
        auto number = [&](At from, At to) {
            int value = 0;
            require(std::count(from, to, ',') == 0);
            require(std::sscanf(std::string(from, to).c_str(), "%d", &value) == 1);
            return value;
        };
        step.least = number(at + 1, comma);
        step.most = comma < last ? number(comma + 1, last) : step.least;
        require(step.least <= step.most);
        return close + 1;
    }
    bool fits(int place, const std::string &text, size_t at) const {
        const Step &step = steps[place];
        int taken = 0;
        while (taken < step.most && at < text.size() && step.takes[text[at] & 255]) at++, taken++;
        if (taken < step.least) return false;
        for (int next : step.next)
            if (fits(next, text, at)) return true;
        return step.next.empty() && at == text.size();
    }
};

// The members that read many values at once, with and without the conditions of the member `one`.
#define STAND_IN_MANY(Type, many, one, has_spaces, PARAMETERS, ...) \
    std::vector<Type> many(int count, int = 1) { \
        return repeat<Type>(count, has_spaces, [&] { return one(); }); \
    } \
    std::vector<Type> many(int count, STAND_IN_LIST PARAMETERS, Text what = "", int = 1) { \
        return repeat<Type>(count, has_spaces, [&] { return one(__VA_ARGS__, what); }); \
    }
#define STAND_IN_LIST(...) __VA_ARGS__
#define STAND_IN_NUMBER(Type, one, parse) \
    Type one() { return token(word), parse(word); } \
    Type one(Type low, Type high, Text what = "") { return within(one(), low, high, what); } \
    STAND_IN_MANY(Type, one##s, one, true, (Type low, Type high), low, high)
#define STAND_IN_STRING(one, parse, has_spaces) \
    void one##To(std::string &text) { parse(text); } \
    void one##To(std::string &text, Shape shape, Text what = "") { parse(text), match(text, shape, what); } \
    std::string one() { std::string text; parse(text); return text; } \
    std::string one(Shape shape, Text what = "") { std::string s; one##To(s, shape, what); return s; } \
    STAND_IN_MANY(std::string, one##s, one, has_spaces, (Shape shape), shape)

struct InStream {
private:
    using Text = stand_in::Text;
    using Unsigned = unsigned long long;
    using Shape = const pattern &;

public:
    std::string name;
    TMode mode = _input;
    bool strict = false;
    size_t maxFileSize = 128 << 20, maxTokenLength = 32 << 20, maxMessageLength = 32000;

    InStream() {}
    InStream(const InStream &) = delete;
    void operator=(const InStream &) = delete;
    void init(std::string path, TMode new_mode) {
        name = path, mode = new_mode, file = std::fopen(path.c_str(), "rb");
        block.clear(), pushed.clear(), at = 0;
        if (!file && mode != _input) quits(_pe, "cannot open " + path);
        if (!file) return;
        off_t size = lseek(fileno(file), 0, SEEK_END);
        lseek(fileno(file), 0, SEEK_SET);
        if (size > 0 && size_t(size) > maxFileSize) quits(_pe, "the file is too large");
    }
    void stand_in_init_stdin(TMode new_mode) { name = "stdin", mode = new_mode, file = stdin; }
    void stand_in_skip_bom() { if (peek() != EOFC && block.compare(0, 3, "\xEF\xBB\xBF") == 0) at = 3; }

    char curChar() { return char(peek()); }
    char nextChar() { return char(take()); }
    char readChar() { return char(take()); }
    char readChar(char wanted) {
        if (readChar() != wanted) quitf(_pe, "expected the character with code %d", wanted);
        return wanted;
    }
    char readSpace() { return readChar(' '); }
    // In a file, testlib skips nothing where its buffer has just run out.
    void skipChar() { if (file == stdin || !pushed.empty() || at < block.size() || !file) take(); }
    void unreadChar(char c) { put_back(file == stdin && c == char(EOFC) ? EOFC : c); }
    void skipBlanks() { while (isBlanks(peek())) take(); }
    bool eof() { return !file || (peek() == EOFC && take() == EOFC); }
    bool seekEof() { return !file || (skipBlanks(), eof()); }
    bool eoln() {  // It consumes the line break.
        if (!strict && eof()) return true;
        int first = take();
        if (first == LF || (!strict && first == CR && peek() == LF && take())) return true;
        return put_back(first), false;
    }
    bool seekEoln() {
        while (file && (peek() == SPACE || peek() == TAB)) take();
        return eoln();
    }
    void nextLine() { readLine(); }
    void readEoln() { if (!eoln()) quit(_pe, "expected the end of the line"); }
    void readEof();

    STAND_IN_STRING(readToken, token, true)
    STAND_IN_STRING(readWord, token, true)
    STAND_IN_STRING(readLine, rest_of_line, false)
    STAND_IN_STRING(readString, rest_of_line, false)
    STAND_IN_NUMBER(int, readInt, integer<int>)
    STAND_IN_NUMBER(int, readInteger, integer<int>)
    STAND_IN_NUMBER(long long, readLong, integer<long long>)
    STAND_IN_NUMBER(Unsigned, readUnsignedLong, integer<Unsigned>)
    STAND_IN_NUMBER(double, readDouble, real)
    STAND_IN_NUMBER(double, readReal, real)
    Unsigned readLong(Unsigned low, Unsigned high, Text s = "") { return readUnsignedLong(low, high, s); }
    void readLongs(int, Unsigned, Unsigned, Text = "", int = 1) = delete;
    double readStrictDouble(double low, double high, int fewest, int most, Text what = "") {
        static const pattern plain("-?(0|[1-9][0-9]*)"), digits("[0-9]+");
        std::string text = readToken();
        if (fewest < 0 || fewest > most) quit(_fail, "no number can have so many decimals");
        size_t point = std::min(text.find('.'), text.size());
        int decimals = point < text.size() ? int(text.size() - point - 1) : 0;
        double value = std::atof(text.c_str());
        bool is_plain = plain.matches(text.substr(0, point)) && text.size() <= 1000 &&
                        (point == text.size() || digits.matches(text.substr(point + 1)));
        if (!is_plain || decimals < fewest || decimals > most || stand_in::is_huge(value) ||
            (text[0] == '-' && value == 0))
            refuse(_pe, format("a plain number with %d to %d decimals", fewest, most), text);
        return within(value, low, high, what);
    }
    double readStrictReal(double low, double high, int fewest, int most, Text what = "") {
        return readStrictDouble(low, high, fewest, most, what);
    }

    NORETURN void quit(TResult result, const char *message);
    NORETURN void quits(TResult result, std::string message) { quit(result, message.c_str()); }
    NORETURN void quitf(TResult result, const char *form, ...) { STAND_IN_TEXT(form); quits(result, text); }
    void quitif(bool is_due, TResult result, const char *form, ...) {
        if (is_due) { STAND_IN_TEXT(form); quits(result, text); }
    }
    void ensuref(bool holds, const char *form, ...) { if (!holds) { STAND_IN_TEXT(form); quits(_wa, text); } }
    void stand_in_ensure(bool holds, const char *message) { if (!holds) quit(_wa, message); }

    friend long long stringToLongLong(InStream &in, Text text) { return in.integer<long long>(text); }
    friend double stringToDouble(InStream &in, Text text) { return in.real(text); }

private:
    std::FILE *file = nullptr;
    std::string block, word;
    std::vector<int> pushed;
    size_t at = 0;
    int line = 1, last_line = 1;

    // Standard input is never read ahead, and its byte 255 looks like its end.
    int peek() {
        if (!file) std::abort();  // testlib crashes too.
        if (file == stdin && std::feof(file)) return EOFC;
        if (file == stdin && pushed.empty()) pushed.push_back(std::getc(file) & 255);
        if (!pushed.empty()) return pushed.back();
        if (at == block.size() && !std::feof(file)) {
            block.resize(1000000);
            block.resize(std::fread(&block[0], 1, block.size(), file));
            at = 0;
        }
        return at < block.size() ? block[at] : EOFC;
    }
    int take() {
        int c = peek();
        if (!pushed.empty()) pushed.pop_back();
        else if (at < block.size()) at++;
        last_line = line, line += c == LF;
        return c;
    }
    void put_back(int c) { pushed.push_back(c), line -= c == LF; }

    NORETURN void refuse(TResult result, Text wanted, Text found, Text what = "") {
        quits(result, "expected " + wanted + (what.empty() ? "" : " for " + what) + ", got '" +
                          compress(found) + "'");
    }
    void token(std::string &text) {
        if (!strict && file) skipBlanks();
        text.clear();
        for (last_line = line; file && !isBlanks(peek()) && peek() != EOFC;) {
            text += char(take());
            if (text.size() > maxTokenLength) refuse(_pe, "a shorter token", text);
        }
        if (text.empty()) quits(_pe, eof() ? "the file ends too soon" : "expected a token, got a blank");
    }
    void rest_of_line(std::string &text) {
        if (!file) quit(_pe, "there is no such file");
        for (text.clear(); peek() != LF && peek() != EOFC; text += char(take()))
            // A lone CR is dropped, and whatever follows it is kept.
            if (peek() == CR && take() && peek() == LF) { put_back(CR); break; }
        if (!eoln() && strict) readEoln();
    }
    template <class T> T integer(Text text) {  // Only the one way in which the value would be printed.
        T value = std::is_signed<T>::value ? T(std::strtoll(text.c_str(), nullptr, 10))
                                           : T(std::strtoull(text.c_str(), nullptr, 10));
        if (std::to_string(value) == text) return value;
        refuse(_pe, format("a%s integer of %zu bits", T(-1) < 0 ? "n" : "n unsigned", 8 * sizeof(T)), text);
    }
    double real(Text text) {
        double value;
        char more;
        bool is_decimal = text.find_first_not_of("0123456789.eE+-") == text.npos &&
                          text.find_first_of("0123456789") != text.npos;
        if (is_decimal && std::sscanf(text.c_str(), "%lf%c", &value, &more) == 1) return value;
        refuse(_pe, "a number", text);
    }
    template <class T> T within(T value, T low, T high, Text what) {
        if (value < low || value > high) refuse(_wa, vtos(low) + " to " + vtos(high), vtos(value), what);
        return value;
    }
    void match(Text text, const pattern &shape, Text what) {
        if (!shape.matches(text)) refuse(_wa, "the pattern " + shape.src(), text, what);
    }
    template <class T, class Read> std::vector<T> repeat(int count, bool has_spaces, Read read) {
        if (count < 0 || count > 100000000) quitf(_fail, "cannot read %d values", count);
        std::vector<T> values(count);
        for (int index = 0; index < count; index++) {
            if (index && strict && has_spaces) readSpace();
            values[index] = read();
        }
        return values;
    }
};

InStream inf, ouf, ans;
std::fstream tout;

// Verdicts.

inline void InStream::readEof() {
    if (!eof()) quit(_pe, "expected the end of the file");
    if (this == &inf && stand_in::role == stand_in::validator) stand_in::may_end = true;
}

inline void InStream::quit(TResult result, const char *message) {
    using namespace stand_in;
    std::string text = trim(message);
    may_end = true;
    if (has_case) text += format(result == _ok ? " (%d cases)" : " (case %d)", test_case);
    if (text.size() > maxMessageLength) text = "a long message: " + text.substr(0, maxMessageLength);
    if (mode != _output && result != _fail) {  // The fault is in the jury's own file.
        result = _fail;
        text += " (" + name + (role == validator && this == &inf ? format(", line %d)", last_line) : ")");
    }
    bool earns = result == _ok || result == _points || result >= _partially;
    if (earns && role != interactor && !ouf.seekEof()) quit(_pe, "the output goes on after the answer");
    int code = 3;
    std::string verdict = "FAIL";
    if (result == _ok) code = 0, verdict = "ok";
    if (result == _wa) code = 1, verdict = "wrong answer";
    if (result == _pe || result == _dirt || result == _unexpected_eof)
        code = 2, verdict = "wrong output format";
    if (result == _points) code = 7, verdict = "points";
    if (result >= _partially) code = result - _partially, verdict = format("partially correct (%d)", code);
    if (report_file.empty()) std::fprintf(stderr, "%s %s\n", verdict.c_str(), text.c_str());
    else if (!(std::ofstream(report_file) << text)) report_file = "", quit(_fail, "cannot write the report");
    tout.close();
    std::exit(code);
}

inline void quit(TResult result, const std::string &message) { ouf.quits(result, message); }
NORETURN inline void quit(TResult result, const char *message) { ouf.quit(result, message); }
NORETURN inline void quitf(TResult result, const char *form, ...) { STAND_IN_TEXT(form); quit(result, text); }
inline void quitif(bool is_due, TResult result, const char *form, ...) {
    if (is_due) { STAND_IN_TEXT(form); quit(result, text); }
}
inline void ensuref(bool holds, const char *form, ...) {
    if (!holds) { STAND_IN_TEXT(form); quit(_fail, text); }
}
inline void stand_in_ensure(bool holds, const char *message) { if (!holds) quit(_fail, message); }

namespace stand_in {
NORETURN inline void award(double points, bool is_whole, Text message) {
    if (!(points >= -1e-8 && points <= 1e6 + 1e-8)) quitf(_fail, "%g points cannot be given", points);
    std::string number = format(is_whole ? "%.0f" : "%.10f", points > 0 ? std::min(points, 1e6) : 0.0);
    while (!is_whole && number.back() == '0' && number[number.size() - 2] != '.') number.pop_back();
    quit(_points, number + " " + message);
}
}  // namespace stand_in
NORETURN inline void quitp(int points, stand_in::Text text = "") { stand_in::award(points, true, text); }
NORETURN inline void quitp(float points, stand_in::Text text = "") { stand_in::award(points, false, text); }
NORETURN inline void quitp(double points, stand_in::Text text = "") { stand_in::award(points, false, text); }
NORETURN inline void quitp(long double points, stand_in::Text text = "") { quitp(double(points), text); }
template <class T> NORETURN void quitp(T points, const char *form, ...) {
    STAND_IN_TEXT(form);
    quitp(points, text);
}
template <class T>
NORETURN void expectedButFound(TResult result, T wanted, T found, const char *form = "", ...) {
    STAND_IN_TEXT(form);
    std::stringstream stream;
    stream.precision(15);
    stream << compress(text) << (text.empty() ? "" : ": ") << "expected '" << wanted << "', got '" << found;
    quit(result, stream.str().substr(0, 300) + "'");
}

// Random numbers, as interactors draw them. The same seed gives the same numbers as in testlib.

class random_t {
    using Wide = long long;
    using Unsigned = unsigned long long;
    static constexpr Unsigned factor = 0x5DEECE66D, period = 1ULL << 48;
    Unsigned state = 3905348978240129619;

    Wide bits(int count) { return (state = (state * factor + 11) % period) >> (48 - count); }
    template <class T> static T size(T n, bool fits = true) {
        if (n <= 0 || !fits) quit(_fail, "rnd cannot draw from such a range");
        return n;
    }
    // A draw is repeated if it lies past the last multiple of `n`.
    template <class Draw> static Wide below(Wide n, Wide most, Draw draw) {
        for (Wide end = most - most % n;;) {
            Wide value = draw();
            if (value < end) return value % n;
        }
    }

public:
    void setSeed(Wide seed) { state = (seed ^ factor) % period; }

    int next(int n) {
        if ((size(n) & (n - 1)) == 0) return int(bits(31) * n >> 31);
        return int(below(n, INT_MAX, [&] { return bits(31); }));
    }
    Wide next(Wide n) {
        return below(size(n), LLONG_MAX, [&] { Wide high = bits(31); return high << 32 | bits(32); });
    }
    long next(long n) { return next(Wide(n)); }
    unsigned next(unsigned n) { return next(int(size(n, n < INT_MAX))); }
    Unsigned next(Unsigned n) { return next(Wide(size(n, n < LLONG_MAX))); }
    unsigned long next(unsigned long n) { return next(Unsigned(n)); }
    double next() { Wide high = bits(26); return std::ldexp(double(high << 27 | bits(27)), -53); }
    double next(double n) { return std::min(size(n) * next(), std::nextafter(n, 0.0)); }

    Wide next(Wide low, Wide high) { return low + next(high - low + 1); }
    int next(int low, int high) { return int(next(Wide(low), Wide(high))); }
    long next(long low, long high) { return next(Wide(low), Wide(high)); }
    unsigned next(unsigned low, unsigned high) { return unsigned(next(Wide(low), Wide(high))); }
    Unsigned next(Unsigned low, Unsigned high) { return low + next(size(high - low + 1, low <= high)); }
    unsigned long next(unsigned long low, unsigned long high) { return next(Unsigned(low), Unsigned(high)); }
    double next(double low, double high) { return low + next(high - low); }
} rnd;

template <class It> void shuffle(It begin, It end) {
    for (int at = 1; at < end - begin; at++) std::iter_swap(begin + at, begin + rnd.next(at + 1));
}

// Starting and ending.

inline void setName(const char *, ...) {}
inline void unsetTestCase() { stand_in::has_case = false; }
inline void setTestCase(int number) {
    static const bool counts_from_zero = number == 0;
    stand_in::has_case = true, stand_in::test_case = number + counts_from_zero;
    if (stand_in::role == stand_in::validator) ensure(unsigned(stand_in::test_case) < 1 << 30);
}

namespace stand_in {
// Checks the command line, of which a fourth argument names a file for the message.
inline void take_arguments(const std::vector<std::string> &words, size_t fewest) {
    bool is_known = words.size() < 5 || (words.size() == 5 && (words[4] == "-appes" || words[4] == "-APPES"));
    if (words.size() < fewest || !is_known) quit(_fail, "the arguments must be: input output answer");
    if (words.size() > 3) report_file = words[3];
}
struct Ending {
    ~Ending() {
        if (may_end || role == interactor) return;
        quit(_fail, role == validator ? "the validator ended without readEof"
                    : role == checker ? "the checker ended without a verdict"
                                      : "the program never called registerTestlibCmd or the like");
    }
} ending;
}  // namespace stand_in

inline void registerTestlibCmd(int argc, char *argv[]) {
    std::vector<std::string> words;
    for (int at = 1; at < argc; at++)
        if (std::strcmp(argv[at], "--testset") && std::strcmp(argv[at], "--group")) words.push_back(argv[at]);
        else at++, ensure(at < argc);
    stand_in::role = stand_in::checker;
    stand_in::take_arguments(words, 3);
    inf.init(words[0], _input);
    ouf.init(words[1], _output);
    ouf.stand_in_skip_bom();
    ans.init(words[2], _answer);
}
inline void registerInteraction(int argc, char *argv[]) {
    stand_in::role = stand_in::interactor;
    stand_in::take_arguments({argv + 1, argv + argc}, 2);
    inf.init(argv[1], _input);
    tout.open(argv[2], std::ios::out);
    ensure(tout.is_open());
    ouf.stand_in_init_stdin(_output);
    if (argc > 3) ans.init(argv[3], _answer);
}
inline void registerValidation() {
    stand_in::role = stand_in::validator;
    inf.stand_in_init_stdin(_input);
    inf.strict = true;
}
inline void registerValidation(int, char *[]) { registerValidation(); }

// Without these, a call would quietly reach the standard library's function of the same name.
template <class... T> void println(const T &...) = delete;
#ifndef __clang__
extern "C" int rand() throw() __attribute__((error("testlib forbids rand")));
extern "C" void srand(unsigned) throw() __attribute__((error("testlib forbids srand")));
#endif
extern "C" int rand() throw() { quit(_fail, "testlib forbids rand"); }
extern "C" void srand(unsigned) throw() { quit(_fail, "testlib forbids srand"); }

#endif
