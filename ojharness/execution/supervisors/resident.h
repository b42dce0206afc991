/* The part of supervisor.c that keeps a resident: one process that runs a program for input after input.
 *
 * It is confined and watched as any program is. It writes four bytes to its descriptor DONE when it is ready.
 * A byte on GO then starts a run, with the input in its standard input. It answers with the wait status that a
 * new process would have left, or -1 to decline. Nothing else that becomes of it is a result: the reply is
 * DECLINED, and a cold run decides. */

enum { MOST_INLINE = 1 << 18, RETIRING = 1 << 16 }; /* RETIRING, added to a status, asks for a new process. */
/* A new one now and then gives back what a runtime has gathered, and has other addresses. */
enum { MOST_RUNS = 10000, LIFETIME_US = 30000000, START_UP_US = 2000000 };
enum { SERIES_US = 30000, IDLE_LOOK_MS = 50, TOO_SHORT_TO_GROW_US = 1000 };

static struct { int writer, reader; } shared_input = {-1, -1};

/* It must be made before we are confined. Its mode keeps a program from opening it again to write. */
static void make_shared_input(void) {
    char path[32];
    shared_input.writer = syscall(SYS_memfd_create, "stream", 1 /* MFD_CLOEXEC */);
    snprintf(path, sizeof path, "/proc/self/fd/%d", shared_input.writer);
    if (!fchmod(shared_input.writer, 0400)) shared_input.reader = open(path, O_RDONLY | O_CLOEXEC);
}

static void retire_resident(void) {
    if (!resident.pid) return;
    kill(resident.pid, SIGKILL);
    kill(-resident.pid, SIGKILL);
    waitpid(resident.pid, NULL, 0);
    resident.pid = 0;
    kill_orphans();
    for (int i = 0; i < 2; i++) {
        int used[] = {resident.go[i], resident.done[i], resident.output[i], resident.errors[i]};
        for (int j = 0; j < 4; j++) close(used[j]);
    }
}

/* Whether it answered within the limits. */
static int await_resident(int64_t started, int32_t *status) {
    streams[0] = shared_input.reader;
    cpu_before = resident.cpu_us;
    return !watch(resident.pid, started, resident.output[0], INLINE, resident.errors[0], resident.done[0]) &&
           read(resident.done[0], status, sizeof *status) == sizeof *status;
}

static int start_resident(void) {
    if (pipe2(resident.go, O_CLOEXEC) || fcntl(resident.go[1], F_SETFL, O_NONBLOCK)) die("pipe");
    open_pipe(resident.done);
    open_pipe(resident.output);
    open_pipe(resident.errors);
    choose_streams(shared_input.reader, resident.output[1], resident.errors[1]);
    resident.runs = resident.cpu_us = resident.memory = 0;
    struct request of_the_run = request;
    request.cpu_us = 2 * LIFETIME_US; /* For the kernel's backstop. */
    resident.pid = start_program();
    request.cpu_us = request.wall_us = START_UP_US;
    int32_t nothing;
    int is_ready = await_resident(microseconds(CLOCK_MONOTONIC), &nothing);
    request = of_the_run;
    return is_ready;
}

static int64_t peak_memory(pid_t pid) {
    char process[32];
    snprintf(process, sizeof process, "/proc/%d", pid);
    char *line = strstr(proc_text(process, "status"), "\nVmHWM:");
    return line ? atoll(strchr(line, ':') + 1) * 1024 : 0;
}

/* Between runs it has the limits of the last one, which it must not escape by saying that it is done. */
static void watch_idle_resident(void) {
    struct pollfd judge = {0, POLLIN, 0};
    while (resident.pid && !poll(&judge, 1, IDLE_LOOK_MS)) {
        request = resident.request;
        cpu_before = resident.cpu_us;
        streams[0] = shared_input.reader;
        if (passed_limit(resident.pid)) retire_resident();
    }
}

/* Receives what follows a length. */
static uint64_t receive_inline(char *buffer) {
    uint64_t size;
    if (!receive(&size, sizeof size, NULL) || size > MOST_INLINE || !receive(buffer, size, NULL)) _exit(0);
    return size;
}

static void share_input(const char *data, uint64_t size) {
    if (pwrite(shared_input.writer, data, size, 0) != (ssize_t)size || ftruncate(shared_input.writer, size) ||
        lseek(shared_input.reader, 0, SEEK_SET))
        die("storing the input");
}

/* The wait status of the run, or -1. */
static int run_in_resident(const char *input, uint64_t size) {
    memset(&reply.stats, 0, sizeof reply.stats);
    if (shared_input.reader < 0) return -1;
    share_input(input, size);
    if (request.output > MOST_INLINE) request.output = MOST_INLINE;
    if (request.flags & NEW_RESIDENT) retire_resident();
    request.flags &= ~NEW_RESIDENT;
    int is_sound = resident.pid || start_resident();
    int64_t started = microseconds(CLOCK_MONOTONIC);
    int32_t status = -1;
    resident.cpu_us = cpu_of(resident.pid);
    resident.request = request;
    is_sound = is_sound && write(resident.go[1], "", 1) == 1 && await_resident(started, &status);
    drain(resident.output[0], INLINE);
    drain(resident.errors[0], -1);
    reply.stats.wall_us = microseconds(CLOCK_MONOTONIC) - started;
    reply.stats.cpu_us = cpu_of(resident.pid) - cpu_before;
    if (!resident.memory || reply.stats.cpu_us > TOO_SHORT_TO_GROW_US) resident.memory = peak_memory(resident.pid);
    reply.stats.memory = resident.memory;
    is_sound = is_sound && (uint64_t)resident.memory <= request.memory;
    int is_spent = ++resident.runs >= MOST_RUNS || resident.cpu_us > LIFETIME_US || (status > 0 && status & RETIRING);
    if (!is_sound || is_spent) retire_resident();
    int is_within = (uint64_t)reply.stats.output <= request.output && (uint64_t)reply.stats.cpu_us <= request.cpu_us;
    int is_ending = status >= 0 && (WIFEXITED(status) || WIFSIGNALED(status));
    return is_sound && is_within && is_ending ? status & 0xffff : -1;
}

static void send_inline(char *output) {
    struct iovec parts[] = {{&reply, sizeof reply.stats + reply.stats.stderr_bytes}, {output, reply.stats.output}};
    if (sendmsg(0, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) < 0) _exit(0);
}

/* The input comes with the request and the output goes with the reply, since files would cost more than a run. */
static void serve_with_resident(void) {
    int status = run_in_resident(inline_output, receive_inline(inline_output));
    if (status < 0) reply.stats = (struct reply){.reason = DECLINED};
    else reply.stats.status = status;
    send_inline(inline_output);
}

/* Many runs for one message. It ends before the first that does not exit with 0, or once it has taken long. */
static void serve_series(void) {
    static char inputs[MOST_INLINE], results[MOST_INLINE];
    uint64_t end = receive_inline(inputs), used = 0, size;
    int64_t until = microseconds(CLOCK_MONOTONIC) + SERIES_US;
    int status = 0;
    for (uint64_t at = 0; at < end && microseconds(CLOCK_MONOTONIC) < until; at += sizeof size + size) {
        memcpy(&size, inputs + at, sizeof size);
        if ((status = run_in_resident(inputs + at + sizeof size, size))) break;
        int64_t figures[] = {reply.stats.cpu_us, reply.stats.output};
        if (used + sizeof figures + reply.stats.output > sizeof results) break;
        memcpy(results + used, figures, sizeof figures);
        memcpy(results + used + sizeof figures, inline_output, reply.stats.output);
        used += sizeof figures + reply.stats.output;
    }
    reply.stats = (struct reply){.reason = status < 0 ? DECLINED : EXITED, .output = used};
    send_inline(results);
}
