/* supervisor.c as a library for the fork server, where it takes the place of the loop in supervisor.py.
 *
 * After a fork, each page that either side touches costs a fault, and those are most of a short run. This loop
 * touches a tenth of the pages that the Python one does. The interpreter must have no other thread. */
#include "supervisor.c"

#include <setjmp.h>

static sigjmp_buf into_python;

/* Python ignores these signals. A new program must not inherit that. */
static void handle_failed_writes(void (*handler)(int)) {
    signal(SIGPIPE, handler);
    signal(SIGXFSZ, handler);
}

static pid_t fork_program(void) {
    if (request.flags & NEW_INTERPRETER) return start_program();
    pid_t pid = fork();
    if (pid < 0) die("starting a process");
    if (pid) return pid;
    prctl(PR_SET_DUMPABLE, 1); /* So that its open files can be measured. */
    if (confine_child()) {
        *start_error = errno;
        _exit(127);
    }
    munmap((void *)start_error, sizeof *start_error);
    if (syscall(CLOSE_RANGE, 3, ~0u, 0))
        for (int fd = 3; fd < OPEN_FILES; fd++) close(fd);
    handle_failed_writes(SIG_IGN);
    siglongjmp(into_python, 1);
}

void add_child_filter(const char *code, int size) {
    struct sock_fprog filter = {size / sizeof(struct sock_filter), malloc(size)};
    if (!filter.filter) die("malloc");
    memcpy(filter.filter, code, size);
    child_filters[setup.child_filters++] = filter;
}

/* Answers requests until the program is unloaded. Returns only in a confined fork, with its command. */
char **serve_forks(int its_ruleset) {
    if (sigsetjmp(into_python, 0)) return command;
    ruleset = its_ruleset;
    if (ruleset >= 0) fcntl(ruleset, F_SETFD, FD_CLOEXEC);
    /* Each child shares it until its own code starts. */
    start_error = mmap(NULL, sizeof *start_error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start_error == MAP_FAILED) die("mmap");
    watch_children();
    handle_failed_writes(SIG_DFL);
    serve(fork_program);
    _exit(0);
}
