#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
int counter, given = 5, huge[30000000];
__thread int own;
char what[99];
void *say(void *text) { puts(text); return 0; }
void bye(void) { puts("bye"); }
void on(int number) { puts("caught"); }
__attribute__((noinline)) int deep(int n) { volatile char a[9000]; a[0] += 1; return n ? deep(n - 1) + a[0] : 0; }
#define ON(name) if (!strcmp(what, name))
int main(int count, char **words) {
    scanf("%s", what);
    ON("state") {
        int *small = malloc(40), *large = malloc(1 << 22);
        printf("%d %d %d %d %d ", counter++, given++, huge[12345678]++, own++, rand());
        printf("%d %d %d %d\n", small[5]++, large[999]++, !!getenv("X"), deep(200));
        setenv("X", "1", 1);
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() ^ 0x6000);
        printf("%x\n", __builtin_ia32_stmxcsr());
    }
    ON("arguments") printf("%d %s %s\n", count, words[1], getenv("ONLINE_JUDGE"));
    ON("rest") for (int c; (c = getchar()) != EOF;) putchar(c);
    ON("reopen") printf("%c", fgetc(fopen("/dev/stdin", "r")));
    ON("mapped") printf("%.6s", (char *)mmap(0, 6, PROT_READ, MAP_PRIVATE, 0, 0));
    ON("close") puts("a"), fclose(stdout), fclose(stdin);
    ON("files") printf("%c %d", fgetc(fopen("given", "r")), !!fopen("new", "wx"));
    ON("grow") for (char *p = 0; counter < 5; counter++) p = realloc(p, 200000 << counter), p[0] = 1;
    ON("churn") for (void *volatile kept = malloc(1 << 26), *volatile p; counter++ < 900; free(p)) p = malloc(1 << 26);
    ON("exit") atexit(bye), exit(259);
    ON("_exit") puts("lost"), _exit(4);
    ON("assert") assert(count == 99);
    ON("clock") printf("%d", clock() < CLOCKS_PER_SEC / 200);
    ON("random") getrandom(huge, 4, 0), printf("%d", huge[0]);
    ON("null") *(volatile int *)0 = 1;
    ON("overrun") ((volatile char *)malloc(400000))[402000] = 1;
    ON("divide") printf("%d", count / counter);
    ON("thread") { pthread_t t; fopen("new", "wx") || puts("twice"); pthread_create(&t, 0, say, "hi"); pthread_join(t, 0); }
    ON("signal") signal(SIGUSR1, on), raise(SIGUSR1);
    ON("freopen") freopen("given", "r", stdin), putchar(getchar());
    ON("flood") for (int i = 0; i < 99999; i++) puts("flood");
    ON("memory") memset(huge, 1, sizeof huge), printf("%d", huge[counter]);
    ON("loop") for (;;);
    ON("lie") { write(201, &counter, 4); for (;;); }
}
