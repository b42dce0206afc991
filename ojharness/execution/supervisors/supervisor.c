/* Starts, limits, watches and reaps one program at a time, and reports what it measured.
 *
 * It is small and static because a child's peak memory starts from its parent's. The judge talks to it over
 * the socket on standard input, in the protocol of protocol.py; supervisor.py speaks the same one. When that
 * socket closes, for whatever reason, the program is killed and the supervisor exits. Linux only. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANCEL = 1, DIRECT_OUTPUT = 2, MERGE_STDERR = 4, PROCESSES = 8, SWAP_STREAMS = 16 };
enum { RESIDENT = 32, NEW_RESIDENT = 64, LONG_LIVED = 128, SERIES = 256, UNLOAD = 1024, NEW_INTERPRETER = 2048 };
enum { STDERR_TO_FILE = 4096 };
enum { EXITED, CPU, WALL, MEMORY, OUTPUT, DISK, THREADS, CANCELLED, NOT_STARTED, STARVED, DECLINED = 11 };
enum { GO = 200, DONE = 201 }; /* A resident's descriptors. */
enum { UNWATCHED = -1 };       /* As `refused`. */
enum { INLINE = -2 };          /* As a sink: the output goes with the reply. */
enum { HEAD = 4096, TAIL = 8192, TICK_US = 5000, REST_US = 1000, MAX_THREADS = 1024, MAX_DEPTH = 32 };
/* How often to look whether a program sleeps. A long gap between looks means that we were held up too. */
enum { LOOK_US = 20000, LONGEST_GAP_US = 250000 };
enum { REWRITES = 4 }; /* A file that is deleted after it has reached the disk still counts as sent. */
#define PID_PLACEHOLDER 0x7ead1d00u
#define FOR_PROGRAM "FOR_PROGRAM_"
#define LANDLOCK_RESTRICT_SELF 446
#define CLOSE_RANGE 436
#define OPEN_FILES 256

struct setup { uint64_t cookie, own_filters, child_filters; };
struct request { uint64_t flags, argv_bytes, cpu_us, wall_us, patience_us, memory, output, disk, stack; };
struct reply {
    int64_t status, reason, cpu_us, wall_us, asleep_us, memory, refused, output, stderr_total, stderr_bytes;
};

static struct setup setup;
static struct sock_fprog child_filters[8];
static int ruleset = -1, children;

/* The run under way. The child shares this memory until it calls exec. */
static struct request request;
static struct { struct reply stats; char text[HEAD + TAIL]; } reply;
static char **command;
static int streams[3];
static volatile int own_start_error, *start_error = &own_start_error;
static struct { int64_t at_us, cpu_us, elapsed_us; } last_look;
static int64_t cpu_before; /* What a resident had used when the run began. */
static char inline_output[(1 << 18) + 65536];

static struct {
    pid_t pid;
    int go[2], done[2], output[2], errors[2];
    int64_t runs, cpu_us, memory;
    struct request request;
} resident;

static void die(const char *doing) {
    perror(doing);
    _exit(1);
}

static int64_t microseconds(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

/* Reads `size` bytes and any descriptors sent with them. Returns 0 once the judge is gone. */
static int receive(void *buffer, size_t size, int *fds) {
    while (size) {
        union { struct cmsghdr header; char space[CMSG_SPACE(2 * sizeof(int))]; } control;
        struct iovec part = {buffer, size};
        struct msghdr message = {
            .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
        ssize_t got = recvmsg(0, &message, MSG_CMSG_CLOEXEC);
        if (got <= 0) return 0;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
        if (rights && fds) memcpy(fds, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
        buffer = (char *)buffer + got;
        size -= got;
    }
    return 1;
}

static struct sock_fprog receive_filter(void) {
    uint64_t size;
    if (!receive(&size, sizeof size, NULL)) _exit(0);
    struct sock_fprog filter = {size / sizeof(struct sock_filter), malloc(size)};
    if (!filter.filter || !receive(filter.filter, size, NULL)) _exit(0);
    return filter;
}

static int install(const struct sock_fprog *filter) {
    struct sock_filter code[filter->len];
    for (int i = 0; i < filter->len; i++) {
        code[i] = filter->filter[i];
        if (code[i].k == PID_PLACEHOLDER) code[i].k = syscall(SYS_getpid);
    }
    struct sock_fprog patched = {filter->len, code};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &patched);
}

static void limit(int resource, rlim_t value) {
    struct rlimit bounds;
    getrlimit(resource, &bounds);
    bounds.rlim_cur = value < bounds.rlim_max ? value : bounds.rlim_max;
    /* Contest programs often raise their own stack limit, and a stack counts as memory anyway. */
    if (resource != RLIMIT_STACK) bounds.rlim_max = bounds.rlim_cur;
    setrlimit(resource, &bounds);
}

/* Gives this child its streams, limits and sandbox. Returns 0 unless that fails. */
static int confine_child(void) {
    sigset_t none;
    sigemptyset(&none);
    for (int fd = 0; fd < 3; fd++) dup2(streams[fd], fd);
    if (request.flags & STDERR_TO_FILE) {
        close(2); /* So the file gets that number. */
        if (open(".stderr", O_WRONLY | O_CREAT | O_EXCL, 0600) != 2) return 1;
    }
    if (request.flags & RESIDENT) dup2(resident.go[0], GO), dup2(resident.done[1], DONE);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    limit(RLIMIT_CPU, request.cpu_us / 1000000 + 2); /* Only a backstop: it fires early. */
    limit(RLIMIT_STACK, request.stack);
    limit(RLIMIT_FSIZE, request.disk);
    if (request.flags & PROCESSES) limit(RLIMIT_DATA, request.memory); /* Polling sees only the first. */
    int failed = ruleset >= 0 && syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0);
    for (uint64_t i = 0; i < setup.child_filters && !failed; i++) failed = install(&child_filters[i]);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return failed;
}

static int become_program(void *unused) {
    (void)unused;
    if (!confine_child()) execv(command[0], command);
    *start_error = errno;
    _exit(127);
}

/* Bytes held under a folder. What cannot be measured counts as too much. */
static uint64_t folder_bytes(int parent, const char *name, int depth) {
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) return errno == EACCES ? request.disk : 0;
    DIR *folder = fdopendir(fd);
    uint64_t total = depth > MAX_DEPTH ? request.disk : 0;
    struct stat info;
    for (struct dirent *entry; total < request.disk && (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        if (fstatat(fd, entry->d_name, &info, AT_SYMLINK_NOFOLLOW)) continue;
        total += 4096 + info.st_size;
        if (S_ISDIR(info.st_mode)) total += folder_bytes(fd, entry->d_name, depth + 1);
    }
    closedir(folder);
    return total;
}

/* Those in the scratch folder, and in the /tmp that a bubblewrap jail has. */
static uint64_t stored_bytes(void) { return folder_bytes(AT_FDCWD, ".", 0) + folder_bytes(AT_FDCWD, "/.tmp", 0); }

/* Bytes in files that the program has deleted but keeps open. Its input is one such file. */
static uint64_t nameless_bytes(const char *process) {
    char path[96];
    struct stat info, input;
    uint64_t total = 0;
    snprintf(path, sizeof path, "%s/fd", process);
    DIR *folder = opendir(path);
    if (!folder) return 0;
    fstat(streams[0], &input);
    for (struct dirent *entry; (entry = readdir(folder));)
        if (!fstatat(dirfd(folder), entry->d_name, &info, 0) && S_ISREG(info.st_mode) && !info.st_nlink &&
            (info.st_ino != input.st_ino || info.st_dev != input.st_dev))
            total += info.st_size;
    closedir(folder);
    return total;
}

/* The start of a file in /proc, or nothing. It lasts until the next call. */
static char *proc_text(const char *process, const char *name) {
    static char text[2048];
    snprintf(text, sizeof text, "%s/%s", process, name);
    int fd = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, text, sizeof text - 1);
    if (fd >= 0) close(fd);
    text[got > 0 ? got : 0] = 0;
    return text;
}

/* Bytes sent to the disk and not taken back. Only this sees a deleted file that is still mapped. */
static int64_t unlisted_bytes(pid_t pid) {
    char process[32];
    snprintf(process, sizeof process, "/proc/%d", pid);
    char *text = proc_text(process, "io"), *sent = strstr(text, "\nwrite_bytes:");
    char *taken_back = strstr(text, "\ncancelled_write_bytes:");
    return sent && taken_back ? atoll(strchr(sent, ':') + 1) - atoll(strchr(taken_back, ':') + 1) : 0;
}

struct task { char state; long ticks, threads, pages; }; /* The ticks include those of reaped children. */

static struct task read_stat(const char *process) {
    struct task task = {0};
    char *field = strrchr(proc_text(process, "stat"), ')');
    for (int number = 3; number <= 24 && field && (field = strchr(field + 1, ' ')); number++) {
        if (number == 3) task.state = field[1];
        if (number >= 14 && number <= 17) task.ticks += atol(field);
        if (number == 20) task.threads = atol(field);
        if (number == 24) task.pages = atol(field);
    }
    return task;
}

/* Whether any thread of a process or its descendants wants a core or waits for the disk. Adds up their CPU. */
static int is_awake(pid_t pid, int64_t *cpu_us, int depth) {
    char path[64], children[2048];
    int awake = 0;
    snprintf(path, sizeof path, "/proc/%d", pid);
    *cpu_us += read_stat(path).ticks * 1000000 / sysconf(_SC_CLK_TCK);
    DIR *tasks = depth > MAX_DEPTH ? NULL : opendir(strcat(path, "/task"));
    for (struct dirent *task; tasks && (task = readdir(tasks));) {
        if (task->d_name[0] == '.') continue;
        snprintf(path, sizeof path, "/proc/%d/task/%d", pid, atoi(task->d_name));
        char state = awake ? 'R' : read_stat(path).state;
        awake = state == 'R' || state == 'D';
        char *rest = strcpy(children, proc_text(path, "children"));
        for (pid_t child; (child = strtol(rest, &rest, 10)) > 0;) awake |= is_awake(child, cpu_us, depth + 1);
    }
    if (tasks) closedir(tasks);
    return awake;
}

static int64_t cpu_of(pid_t pid) {
    clockid_t clock;
    return clock_getcpuclockid(pid, &clock) ? 0 : microseconds(clock);
}

/* The wall clock counts only the program's own time, computing or asleep, and not its wait for the machine. */
static int passed_wall_limit(pid_t pid, int64_t now) {
    int64_t gap = now - last_look.at_us, cpu = cpu_of(pid) - cpu_before, family_cpu = -cpu_before;
    if (gap < LOOK_US) return EXITED;
    int computing = 2 * (cpu - last_look.cpu_us) > gap;
    if (gap > LONGEST_GAP_US) gap = LONGEST_GAP_US;
    if (!computing && !is_awake(pid, &family_cpu, 0)) reply.stats.asleep_us += gap;
    last_look.at_us = now;
    last_look.cpu_us = cpu;
    uint64_t elapsed = last_look.elapsed_us += gap;
    if (family_cpu > (int64_t)request.cpu_us) return CPU;
    uint64_t own = reply.stats.asleep_us + (family_cpu > cpu ? family_cpu : cpu);
    if (elapsed > request.wall_us && own > request.wall_us) return WALL;
    return elapsed > request.patience_us ? STARVED : EXITED;
}

/* The limit that a running program has passed, or EXITED if none. */
static int passed_limit(pid_t pid) {
    char process[64];
    snprintf(process, sizeof process, "/proc/%d", pid);
    struct task first = read_stat(process);
    long pages = first.pages;
    if (!pages && first.threads > 1) {
        /* The first thread has exited and shows no memory, but the others do. */
        snprintf(process, sizeof process, "/proc/%d/task", pid);
        DIR *tasks = opendir(process);
        for (struct dirent *task; tasks && !pages && (task = readdir(tasks));) {
            snprintf(process, sizeof process, "/proc/%d/task/%d", pid, atoi(task->d_name));
            pages = read_stat(process).pages;
        }
        if (tasks) closedir(tasks);
    }
    int64_t resident = pages * sysconf(_SC_PAGESIZE);
    if (resident > reply.stats.memory) reply.stats.memory = resident;
    if ((uint64_t)resident > request.memory) return MEMORY;
    if (cpu_of(pid) - cpu_before > (int64_t)request.cpu_us) return CPU;
    if (first.threads > MAX_THREADS) return THREADS;
    if (unlisted_bytes(pid) / REWRITES > (int64_t)request.disk) return DISK;
    return stored_bytes() + nameless_bytes(process) >= request.disk ? DISK : EXITED;
}

/* Keeps the start and the end of standard error. */
static void keep_stderr(const char *data, size_t size) {
    size_t room = HEAD + TAIL - reply.stats.stderr_bytes, taken = size < room ? size : room;
    reply.stats.stderr_total += size;
    memcpy(reply.text + reply.stats.stderr_bytes, data, taken);
    reply.stats.stderr_bytes += taken;
    size_t fresh = size - taken < TAIL ? size - taken : TAIL;
    memmove(reply.text + HEAD, reply.text + HEAD + fresh, fresh ? TAIL - fresh : 0);
    memcpy(reply.text + HEAD + TAIL - fresh, data + size - fresh, fresh);
}

/* Moves at most a pipe's worth to `sink`, or into the reply if there is none. Returns the bytes moved. */
static size_t drain(int pipe, int sink) {
    static char chunk[65536];
    size_t moved = 0;
    for (ssize_t got; moved < 1 << 20 && (got = read(pipe, chunk, sizeof chunk)) > 0; moved += got) {
        if (sink == -1) keep_stderr(chunk, got);
        else if ((uint64_t)reply.stats.output <= request.output) {
            if (sink == INLINE) memcpy(inline_output + reply.stats.output, chunk, got);
            else for (ssize_t stored = 0, part; stored < got; stored += part)
                if ((part = write(sink, chunk + stored, got - stored)) < 0) die("storing the output");
            reply.stats.output += got;
        }
        memset(chunk, 0, got); /* A fork of ours must not find it. */
    }
    if (moved >= sizeof chunk / 2) fcntl(pipe, F_SETPIPE_SZ, 1 << 20);
    return moved;
}

#include "refusals.h"

/* Waits until the program exits, writes to `done` or must be stopped, and says which. It is not reaped yet. */
static int watch(pid_t pid, int64_t started, int output, int sink, int errors, int done) {
    reply.stats.refused = no_refusal();
    last_look.at_us = started;
    last_look.cpu_us = last_look.elapsed_us = 0;
    int64_t tick = request.flags & LONG_LIVED ? 10 * TICK_US : TICK_US;
    int64_t next_check = started + tick, rest_until = started + REST_US;
    for (;;) {
        /* A writer pays for waking a reader, so a trickle of small writes is collected once a millisecond. */
        int64_t now = microseconds(CLOCK_MONOTONIC);
        int resting = now < rest_until;
        int64_t wait = (resting && rest_until < next_check ? rest_until : next_check) - now;
        struct timespec timeout = {0, wait > 0 ? wait * 1000 : 0};
        struct pollfd events[] = {
            {children, POLLIN, 0}, {0, POLLIN, 0}, {done, POLLIN, 0}, {mapping_requests, POLLIN, 0},
            {output, POLLIN, 0}, {errors, POLLIN, 0}};
        ppoll(events, resting ? 4 : 6, &timeout, NULL);
        if (events[3].revents) let_mapping_go_on();
        if (events[2].revents) return EXITED;
        if (events[0].revents) {
            struct signalfd_siginfo notice;
            siginfo_t state = {0};
            if (read(children, &notice, sizeof notice) < 0 && errno != EAGAIN) die("signalfd");
            waitid(P_PID, pid, &state, WEXITED | WNOHANG | WNOWAIT);
            if (state.si_pid) return EXITED;
        }
        if (events[1].revents) return CANCELLED;
        size_t moved = (events[4].revents ? drain(output, sink) : 0) + (events[5].revents ? drain(errors, -1) : 0);
        if ((uint64_t)reply.stats.output > request.output) return OUTPUT;
        now = microseconds(CLOCK_MONOTONIC);
        if (moved && moved < 32768) rest_until = now + REST_US;
        if (now < next_check) continue;
        int reason = passed_limit(pid);
        if (reason || (reason = passed_wall_limit(pid, now))) return reason;
        next_check = now + tick;
    }
}

/* Without a sandbox a process can leave its group. Once its parent is dead, it is our child. */
static void kill_orphans(void) {
    for (siginfo_t state; !waitid(P_ALL, 0, &state, WEXITED | WNOHANG | WNOWAIT);) {
        char *rest = proc_text("/proc/thread-self", "children");
        pid_t pid = strtol(rest, &rest, 10);
        if (pid == resident.pid) pid = atoi(rest);
        if (pid <= 0 && state.si_pid != resident.pid) pid = state.si_pid; /* The kernel may list no children. */
        if (pid <= 0 || kill(pid, SIGKILL)) return;
        waitpid(pid, NULL, 0);
    }
}

static void open_pipe(int ends[2]) {
    if (pipe2(ends, O_CLOEXEC) || fcntl(ends[0], F_SETFL, O_NONBLOCK)) die("pipe");
}

static void choose_streams(int input, int output, int errors) {
    streams[0] = input;
    streams[1] = request.flags & SWAP_STREAMS ? errors : output;
    streams[2] = request.flags & (MERGE_STDERR | SWAP_STREAMS) ? output : errors;
}

static pid_t start_program(void) {
    static char stack[65536] __attribute__((aligned(16)));
    /* The cookie rides in an argument that these flags leave unused. It lets us past the filter against new
     * processes, which programs then inherit; installing it in each child would cost as much as a small run. */
    pid_t pid = clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, NULL,
                      (pid_t *)(uintptr_t)setup.cookie);
    if (pid < 0) die("starting a process");
    return pid;
}

static void run(pid_t (*start)(void), int input, int sink) {
    int output[2] = {-1, -1}, errors[2];
    if (!(request.flags & DIRECT_OUTPUT)) open_pipe(output);
    open_pipe(errors);
    choose_streams(input, request.flags & DIRECT_OUTPUT ? sink : output[1], errors[1]);
    memset(&reply.stats, 0, sizeof reply.stats);
    cpu_before = *start_error = 0;
    int64_t started = microseconds(CLOCK_MONOTONIC);
    pid_t pid = start();
    if (request.flags & DIRECT_OUTPUT) { /* Its reader must notice when the program closes it. */
        close(sink);
        sink = -1;
    }
    int reason = watch(pid, started, output[0], sink, errors[0], -1), status;
    reply.stats.wall_us = microseconds(CLOCK_MONOTONIC) - started;
    kill(pid, SIGKILL);
    kill(-pid, SIGKILL);
    struct rusage usage;
    if (wait4(pid, &status, 0, &usage) < 0) die("wait4");
    while (waitpid(-pid, NULL, 0) > 0) continue;
    kill_orphans();
    if (output[0] >= 0) drain(output[0], sink);
    drain(errors[0], -1);
    if (!reason && (uint64_t)reply.stats.output > request.output) reason = OUTPUT;
    if (!reason && status && stored_bytes() >= request.disk) reason = DISK;

    reply.stats.status = *start_error ? *start_error : status;
    reply.stats.reason = *start_error ? NOT_STARTED : reason;
    reply.stats.cpu_us = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec +
                         usage.ru_stime.tv_usec;
    if (usage.ru_maxrss * 1024LL > reply.stats.memory) reply.stats.memory = usage.ru_maxrss * 1024LL;
    if (send(0, &reply, sizeof reply.stats + reply.stats.stderr_bytes, MSG_NOSIGNAL) < 0) _exit(0);
    memset(reply.text, 0, reply.stats.stderr_bytes);
    int used[] = {input, sink, output[0], output[1], errors[0], errors[1]};
    for (int i = 0; i < 6; i++)
        if (used[i] >= 0) close(used[i]);
}

#include "resident.h"

static void confine_self(void) {
    if (!receive(&setup, sizeof setup, &ruleset)) _exit(0);
    if (setup.own_filters) {
        struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
        struct __user_cap_data_struct nothing[2] = {{0}};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || syscall(SYS_capset, &header, nothing))
            die("dropping privileges");
        prctl(PR_SET_DUMPABLE, 0);
    }
    for (uint64_t i = 0; i < setup.own_filters; i++) {
        struct sock_fprog filter = receive_filter();
        if (install(&filter)) die("seccomp");
    }
    for (uint64_t i = 0; i < setup.child_filters; i++) child_filters[i] = receive_filter();
}

static void watch_children(void) {
    sigset_t all, child;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    if ((children = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK)) < 0) die("signalfd");
}

static void serve(pid_t (*start)(void)) {
    int fds[2];
    while (watch_idle_resident(), receive(&request, sizeof request, fds) && !(request.flags & UNLOAD)) {
        if (request.flags & CANCEL) continue;
        char *text = malloc(request.argv_bytes);
        command = calloc(request.argv_bytes + 1, sizeof *command);
        if (!text || !command || !receive(text, request.argv_bytes, NULL)) break;
        for (size_t at = 0, count = 0; at < request.argv_bytes; at += strlen(text + at) + 1)
            command[count++] = text + at;
        if (request.flags & SERIES) serve_series();
        else if (request.flags & RESIDENT) serve_with_resident();
        else run(start, fds[0], fds[1]);
        free(text);
        free(command);
    }
}

int main(int count, char **words) {
    if (count > 1 && !strcmp(words[1], "resident")) make_shared_input();
    watch_children();
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    limit(RLIMIT_CORE, 1); /* 1, unlike 0, also stops a dump that is piped to a crash reporter. */
    limit(RLIMIT_NOFILE, OPEN_FILES);
    int inherited[] = {RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU, RLIMIT_NPROC};
    for (int i = 0; i < 5; i++) limit(inherited[i], RLIM_INFINITY); /* A shell's soft limits are not ours. */
    watch_mappings();
    confine_self();
    for (char **variable = environ; *variable; variable++)
        if (!strncmp(*variable, FOR_PROGRAM, strlen(FOR_PROGRAM))) *variable += strlen(FOR_PROGRAM);
    serve(start_program);
    retire_resident();
    return 0;
}
