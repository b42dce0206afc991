/* Linked into a debug build. It notes each fault with its call stack in a file, which faults.py reads.
 *
 * A jail has no /proc and starts no symbolizer, and standard error is the program's to flood. So the
 * sanitizers get their options from here and report to here, and `main` runs on a thread, whose stack they
 * can find without /proc. It works without them too, for signals. Link with --wrap for main, exit and qsort.
 *
 * A record is a line: its kind, a tab, its details, a tab, and the addresses of the calls, innermost first. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

/* A contest program may well have a `write` or a `close` of its own, which the linker would prefer. */
#define open(name, flags) syscall(SYS_openat, AT_FDCWD, name, flags, 0600)
#define write(...) syscall(SYS_write, __VA_ARGS__)
#define close(...) syscall(SYS_close, __VA_ARGS__)
#define raise(number) syscall(SYS_tgkill, syscall(SYS_getpid), syscall(SYS_gettid), number)

#define OPTIONAL __attribute__((weak))
enum { MOST_FRAMES = 80, MOST_RECORDS = 20, GUARD = 1 << 16, MIB = 1 << 20 };

int __real_main(int, char **, char **);
void __real_exit(int) __attribute__((noreturn));
void __real_qsort(void *, size_t, size_t, int (*)(const void *, const void *));
OPTIONAL int dladdr(const void *, Dl_info *);
OPTIONAL void *dlsym(void *, const char *);
OPTIONAL void __asan_set_error_report_callback(void (*)(const char *));
OPTIONAL const char *__asan_get_report_description(void);
OPTIONAL void *__asan_get_report_address(void);
OPTIONAL int __asan_get_report_access_type(void);
OPTIONAL const char *__asan_locate_address(void *, char *, size_t, void **, size_t *);
OPTIONAL void __sanitizer_set_report_fd(void *);
OPTIONAL void __ubsan_get_current_report_data(const char **, const char **, const char **, unsigned *, unsigned *,
                                              char **);

static char path[4096];
static char *stack_end, *stack_mark; /* The program's own limit is at the mark. Its frames are larger here. */
static int records, frames, file, is_ending;

const char *__asan_default_options(void) {
    return "detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:allow_user_segv_handler=1:"
           "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:malloc_context_size=0:"
           "detect_stack_use_after_return=0:quarantine_size_mb=32:verify_asan_link_order=0:log_to_syslog=0";
}

const char *__ubsan_default_options(void) { return "symbolize=0:print_summary=0"; }

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *unused) {
    int is_exact = 0; /* Else it is where a call returns to, which may be the next line. */
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    char text[24];
    (void)unused;
    write(file, text, snprintf(text, sizeof text, "%zx ", (size_t)(address - !is_exact)));
    return ++frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void note(const char *kind, const char *details) {
    char text[1024];
    if ((file = open(path, O_WRONLY | O_CREAT | O_APPEND)) < 0) return;
    frames = 0;
    if (write(file, text, snprintf(text, sizeof text, "\n%s\t%.900s\t", kind, details)) > 0)
        _Unwind_Backtrace(note_frame, NULL);
    close(file);
}

static void die(const char *kind, const char *details, int number) {
    if (!is_ending++) note(kind, details);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
    _exit(1);
}

/* The name of the library's function that the program's variable at this address stands in for, or NULL. */
static const char *function_hidden_at(void *address) {
    Dl_info symbol;
    if (!dladdr || !dlsym || !dladdr(address, &symbol) || symbol.dli_saddr != address) return NULL;
    return dlsym(RTLD_NEXT, symbol.dli_sname) ? symbol.dli_sname : NULL;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    char *address = info->si_addr, details[64];
    if (number == SIGSEGV && stack_mark && address >= stack_mark && address < stack_mark + GUARD) {
        note("deep", "");
        mprotect(stack_mark, GUARD, PROT_READ | PROT_WRITE);
        return;
    }
    /* The end of another thread's stack is unknown, but an overflow is always close to the stack pointer. */
    uintptr_t top = 0, instruction = 0;
#if defined(__x86_64__)
    top = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
    instruction = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    top = ((ucontext_t *)context)->uc_mcontext.sp;
    instruction = ((ucontext_t *)context)->uc_mcontext.pc;
#endif
    int is_at_top = top && (uintptr_t)address + 4096 > top && (uintptr_t)address < top + 4096;
    if (number == SIGSEGV && (is_at_top || (stack_end && address >= stack_end && address < stack_end + GUARD)))
        die("overflow", "", number);
    const char *hidden = number == SIGSEGV && (uintptr_t)address == instruction ? function_hidden_at(address) : NULL;
    if (hidden) die("hidden", hidden, number);
    snprintf(details, sizeof details, "%d %d %zu", number, info->si_code, (size_t)address);
    die("signal", details, number);
}

static void on_bad_address(const char *report) {
    char name[80] = "", details[400], *address = __asan_get_report_address();
    void *start = NULL;
    size_t size = 0;
    const char *region = address ? __asan_locate_address(address, name, sizeof name, &start, &size) : "none";
    (void)report;
    snprintf(details, sizeof details, "%s %d %s %td %zu %s", __asan_get_report_description(),
             __asan_get_report_access_type(), region, address - (char *)start, size, name);
    die("address", details, SIGABRT);
}

/* Arithmetic goes on with a wrapped value, as in the plain build, so that what follows from it shows too. */
void __ubsan_on_report(void) {
    const char *kind, *message, *source;
    unsigned line, column;
    char *address, details[1000];
    __ubsan_get_current_report_data(&kind, &message, &source, &line, &column, &address);
    snprintf(details, sizeof details, "%s %.800s", kind, message);
    if (!strstr(kind, "integer-overflow") && !strstr(kind, "shift") && !strstr(kind, "float-cast"))
        die("undefined", details, SIGABRT);
    if (records++ < MOST_RECORDS) note("arithmetic", details);
}

void __wrap_exit(int code) {
    char details[16];
    snprintf(details, sizeof details, "%d", code);
    if (code && !is_ending++) note("exit", details);
    __real_exit(code);
}

/* A program with its own `new` and `delete` seldom has the sized `delete`, and the sanitizer's would object. */
OPTIONAL void _ZdlPv(void *);
OPTIONAL void _ZdaPv(void *);
OPTIONAL void _ZdlPvm(void *block, size_t size) { (void)size, _ZdlPv(block); }
OPTIONAL void _ZdaPvm(void *block, size_t size) { (void)size, _ZdaPv(block); }

/* The C library has no debug mode to check a comparator. */
void __wrap_qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    static int was_noted;
    for (size_t at = 0; at + 1 < count && at < 1000 && !was_noted; at++) {
        const char *first = (char *)base + at * size, *second = first + size;
        int forth = compare(first, second), back = compare(second, first);
        if ((was_noted = (forth > 0) != (back < 0) || (forth < 0) != (back > 0))) note("comparator", "");
    }
    __real_qsort(base, count, size, compare);
}

__attribute__((constructor(101))) static void start_tracing(void) {
    int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    snprintf(path, sizeof path, "%s/.faults", getenv("TMPDIR"));
    for (size_t at = 0; at < sizeof fatal / sizeof *fatal; at++) sigaction(fatal[at], &action, NULL);
    if (__asan_set_error_report_callback) {
        __asan_set_error_report_callback(on_bad_address);
        __sanitizer_set_report_fd((void *)(intptr_t)fcntl(open("/dev/null", O_WRONLY), F_DUPFD, 100));
    }
}

static struct { int count; char **words, **environment; } arguments;

static void *run_main(void *unused) {
    static char for_signals[1 << 17];
    stack_t spare = {.ss_sp = for_signals, .ss_size = sizeof for_signals};
    (void)unused;
    sigaltstack(&spare, NULL);
    __real_exit(__real_main(arguments.count, arguments.words, arguments.environment));
}

int __wrap_main(int count, char **words, char **environment) {
    struct rlimit limit;
    pthread_attr_t attributes;
    pthread_t thread;
    getrlimit(RLIMIT_STACK, &limit);
    size_t own = (limit.rlim_cur < 2048UL * MIB ? limit.rlim_cur : 2048UL * MIB) / GUARD * GUARD;
    size_t extra = own < 256 * MIB ? 3 * own : 768 * MIB;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *stack = mmap(NULL, extra + own, PROT_READ | PROT_WRITE, flags, -1, 0);
    arguments.count = count, arguments.words = words, arguments.environment = environment;
    if (stack == MAP_FAILED) run_main(NULL);
    mprotect(stack_end = stack, GUARD, PROT_NONE);
    mprotect(stack_mark = stack + extra, GUARD, PROT_NONE);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, extra + own);
    if (pthread_create(&thread, &attributes, run_main, NULL)) run_main(NULL);
    pthread_join(thread, NULL);
    return 0;
}
