/* The first word of the input chooses a fault. A comment names the line that must be blamed for it. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define IS(name) !strcmp(mode, name)

int table[200];
int close, write; /* The C library has these names too. */

int descend(int n) {
    if (n == 0) return 0;
    int below = descend(n + 1); /* recursion */
    printf("%d", below);
    return below;
}

__attribute__((noinline)) int hold(int n) { /* locals */
    int large[60000000];
    if (scanf("%d", large + n) < 0) large[0] = n;
    return large[n / 2];
}

int not_after(const void *a, const void *b) { return *(const int *)a <= *(const int *)b; }

int main(void) {
    char mode[16];
    int n, *heap = (int *)malloc(5 * sizeof(int)), *volatile nowhere = NULL;
    if (scanf("%15s %d", mode, &n) < 2) return 0;
    if (IS("noisy"))
        for (int i = 0; i < 5000; i++) fputs("faults.c:1:1: runtime error: only a debug print\n", stderr);
    if (IS("hash")) table[0] = n * 2000000000 + 7; /* harmless */
    if (IS("index") || IS("noisy"))
        printf("%d", table[n]); /* index noisy */
    if (IS("heap") || IS("hash"))
        for (long i = 0; i < n; i++) heap[i] = heap[0] + 1; /* heap hash */
    if (IS("overflow")) {
        int square = n * (n + 1); /* overflow */
        printf("%d", table[square]);
    }
    if (IS("division")) printf("%d", 7 / n); /* division */
    if (IS("recursion")) printf("%d", descend(n));
    if (IS("locals")) printf("%d", hold(n));
    if (IS("null")) printf("%d", *nowhere); /* null */
    if (IS("assert")) assert(n < 5); /* assert */
    if (IS("exit")) exit(n); /* exit */
    if (IS("qsort")) {
        int some[] = {1, 2, 3};
        qsort(some, 3, sizeof *some, not_after); /* qsort */
        if (some[0] != 1) abort();
    }
    if (IS("near")) table[n] = 1; /* near */
    if (IS("wrap")) table[1] = n * n; /* wrap */
    fprintf(stderr, "%s is over\n", mode);
    printf("%d\n", heap != NULL); /* It is never freed. */
}
