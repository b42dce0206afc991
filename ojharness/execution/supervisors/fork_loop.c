/* supervisor.c as a library for the fork server, where it takes the place of the loop in supervisor.py.
 *
 * After a fork, each page that either side touches costs a fault, and those are most of a short run. This loop
 * touches a tenth of the pages that the Python one does. The interpreter must have no other thread. */
#include "supervisor.c"

#include <setjmp.h>

static sigjmp_buf into_python;
static int *child_error; /* Shared with each child until its own code starts. */

static pid_t fork_program(void) {
    pid_t pid = fork();
    if (pid < 0) die("starting a process");
    if (pid) return pid;
    prctl(PR_SET_DUMPABLE, 1); /* So that its open files can be measured. */
    if (!confine_child()) {
        if (syscall(CLOSE_RANGE, 3, ~0u, 0))
            for (int fd = 3; fd < OPEN_FILES; fd++) close(fd);
        if (!(request.flags & NEW_INTERPRETER)) {
            munmap(child_error, sizeof *child_error);
            siglongjmp(into_python, 1);
        }
        signal(SIGPIPE, SIG_DFL); /* Python ignores these, and exec keeps that. */
        signal(SIGXFSZ, SIG_DFL);
        execv(command[0], command);
    }
    *child_error = errno;
    _exit(127);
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
    child_error = mmap(NULL, sizeof *child_error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child_error == MAP_FAILED) die("mmap");
    start_error = child_error;
    watch_children();
    serve(fork_program);
    _exit(0);
}
