/* Runs an x86-64 program again and again in one process: `native PROGRAM ARGUMENT...`.
 *
 * It loads the very file that a cold run executes, lets the C library start, and copies the memory before
 * any of its constructors. When the program exits, the copy is put back. Whatever the copy would not undo, such
 * as a thread or a signal handler, is trapped before it happens, and the run is declined. The trap is for
 * fidelity alone: the supervisor has confined this process already. It uses no C library, since the program's
 * own takes over the thread. See supervisors/resident.h for the conversation. */
#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

enum { GO = 200, DONE = 201, STREAMS = 202, DECLINED = -1 };
enum { PAGE = 4096, MOST_SPANS = 256, MOST_MAPPINGS = 256, MOST_SEGMENTS = 32 };
/* Copying this much is quicker than the page faults that follow from dropping it. */
enum { SMALL_REGION = 256 << 10, HOT_STACK = 32 << 10 };
enum { MOAT = 1 << 28 }; /* Unmapped on both sides of a movable program, as it is when the kernel loads it. */
/* Each mapping of a run has a slot to itself, further from the next than an int index reaches. An overrun then
 * faults, and is left to a cold run, where the kernel would have put it beside our copies and let it pass. */
static const long FIRST_SLOT = 1L << 44, SLOT = 1L << 36, SLOTS = 768;
enum { RESTORER = 0x04000000, BILLION = 1000000000 };

/* These leave nothing behind that a reset does not undo. */
static const int HARMLESS[] = {
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_lseek, SYS_fstat, SYS_newfstatat, SYS_statx,
    SYS_brk, SYS_futex, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_time, SYS_gettimeofday, SYS_sysinfo,
    SYS_uname, SYS_access, SYS_readlink, SYS_readlinkat, SYS_rt_sigreturn, SYS_poll, SYS_sched_getaffinity};

#define HIDDEN __attribute__((visibility("hidden")))
HIDDEN long gate(long number, long a, long b, long c, long d, long e, long f); /* The one untrapped way in. */
HIDDEN extern const char after_gate[], leave_handler[], before_entry[];
HIDDEN long entry;
__asm__(".text\n"
        "gate: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; mov %r9, %r8\n"
        "      mov 8(%rsp), %r9; syscall\n"
        "after_gate: ret\n"
        "leave_handler: mov $15, %eax; syscall\n"
        "before_entry: mov $184, %eax; syscall; jmp *entry(%rip)\n" /* SYS_tuxcall, which nothing else makes. */
        ".globl _start\n" /* The real stack is the program's, and must stay clean. */
        "_start: mov %rsp, %rdi; lea own_stack+65536(%rip), %rsp; call begin\n");
#define CALL(name, ...) CALL6(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL6(n, a, b, c, d, e, f, ...) gate(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

HIDDEN char own_stack[65536] __attribute__((aligned(64)));

struct span { long start, size; char *copy; }; /* Without a copy, it was untouched. */
static struct span spans[MOST_SPANS], mappings[MOST_MAPPINGS]; /* Before the snapshot: those that can be written. */
static int span_count, mapping_count, highest_file, has_closed_a_stream, is_dynamic;
static long heap_start, heap_end, stack_end, run_started_ns, slots_used;

static void require(int condition) {
    if (!condition) CALL(exit_group, 1);
}

static void copy(void *to, const void *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

/* Keeps an address out of a table of constants, which nobody would relocate. */
static void *here(const void *address) {
    __asm__("" : "+r"(address));
    return (void *)address;
}

static long page_start(long address) { return address & -PAGE; }
static long page_end(long address) { return page_start(address + PAGE - 1); }

static long cpu_ns(void) {
    struct timespec now;
    CALL(clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * BILLION + now.tv_nsec;
}

static void add_span(long start, long end, int is_touched) {
    require(span_count < MOST_SPANS);
    long kept = is_touched ? CALL(mmap, 0, end - start, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1) : 0;
    require(kept >= 0);
    if (kept) copy((void *)kept, (void *)start, end - start);
    spans[span_count++] = (struct span){start, end - start, (char *)kept};
}

static void remember(long start, long end) {
    static unsigned char is_touched[4096];
    long from = start;
    int kind = 1;
    for (long at = start; at < end && end - start > SMALL_REGION; at += PAGE) {
        long index = (at - start) / PAGE % sizeof is_touched, most = sizeof is_touched * PAGE;
        if (!index) require(!CALL(mincore, at, end - at < most ? end - at : most, is_touched));
        if ((is_touched[index] & 1) == kind) continue;
        if (at > from) add_span(from, at, kind);
        from = at;
        kind = !kind;
    }
    if (end > from) add_span(from, end, kind);
}

/* The signal's frame holds every register, and each signal puts its frame in the same place. */
static void take_snapshot(ucontext_t *frame) {
    struct rlimit stack;
    long hot = page_start(frame->uc_mcontext.gregs[REG_RSP]) - HOT_STACK;
    CALL(getrlimit, RLIMIT_STACK, &stack);
    heap_end = CALL(brk, 0);
    for (; mapping_count; mapping_count--) {
        struct span *last = &mappings[mapping_count - 1];
        remember(last->start, last->start + last->size);
    }
    remember(page_start(heap_start), page_end(heap_end));
    add_span(page_end(stack_end - stack.rlim_cur), hot, 0);
    add_span(hot, stack_end, 1);
    add_span((long)frame, (long)(own_stack + sizeof own_stack), 1);
}

static void reset(void) {
    CALL(brk, heap_end);
    for (; mapping_count; mapping_count--)
        CALL(munmap, mappings[mapping_count - 1].start, mappings[mapping_count - 1].size);
    for (struct span *span = spans; span < spans + span_count; span++)
        if (span->copy) copy((void *)span->start, span->copy, span->size);
        else CALL(madvise, span->start, span->size, MADV_DONTNEED);
    for (; highest_file > 2; highest_file--) CALL(close, highest_file);
    for (int fd = 0; fd < 3 && has_closed_a_stream; fd++) CALL(dup2, STREAMS + fd, fd);
    has_closed_a_stream = slots_used = 0;
}

static void await_run(int last_status) {
    char go;
    CALL(write, DONE, &last_status, sizeof last_status);
    require(CALL(read, GO, &go, 1) == 1);
    run_started_ns = cpu_ns();
}

/* When the handler returns after this, the next run begins. */
static void end_run(int wait_status) {
    require(span_count);
    reset();
    await_run(wait_status);
}

static struct span *mapping_at(long start, long size) {
    for (struct span *one = mappings; one < mappings + mapping_count; one++)
        if (one->start == start && one->size == page_end(size)) return one;
    return NULL;
}

/* A mapping that holds the range, or NULL. */
static struct span *mapping_around(long start, long size) {
    for (struct span *one = mappings; one < mappings + mapping_count; one++)
        if (one->start <= start && start + size <= one->start + one->size) return one;
    return NULL;
}

static long map(long start, long size, long access, long flags, long file, long offset) {
    long at = CALL(mmap, start, size, access, flags, file, offset);
    if (at >= 0 && (span_count || access & PROT_WRITE))
        mappings[mapping_count++] = (struct span){at, page_end(size), NULL};
    return at;
}

static long free_slot(void) {
    for (;;) {
        long slot = FIRST_SLOT + slots_used++ % SLOTS * SLOT;
        struct span *one = mappings;
        while (one < mappings + mapping_count && (unsigned long)(one->start - slot) >= SLOT) one++;
        if (one == mappings + mapping_count) return slot;
    }
}

/* Makes a trapped call for the program and notes what must be undone, or returns 0 if it cannot be. */
static int make_call(long number, const long *a, greg_t *result) {
#define PASS_ON() (*result = gate(number, a[0], a[1], a[2], a[3], a[4], a[5]))
    struct span *mapping;
    switch (number) {
    case SYS_mmap:
        if ((span_count && a[3] & (MAP_FIXED | MAP_GROWSDOWN)) || mapping_count == MOST_MAPPINGS) return 0;
        if (!span_count) return *result = map(a[0], a[1], a[2], a[3], a[4], a[5]), 1;
        long slot = free_slot();
        return (*result = map(slot, a[1], a[2], a[3], a[4], a[5])) == slot;
    case SYS_munmap:
        if (!(mapping = mapping_at(a[0], a[1])) && span_count) return 0;
        if (!PASS_ON() && mapping) *mapping = mappings[--mapping_count];
        return 1;
    case SYS_mprotect: /* Before the snapshot, only the relocations at the start of a segment may be protected. */
        if (!(mapping = mapping_around(a[0], a[1]))) return !span_count && !(a[2] & PROT_WRITE) && (PASS_ON(), 1);
        if (!span_count && (mapping->start != a[0] || a[2] & PROT_WRITE)) return 0;
        if (!span_count) mapping->start += page_end(a[1]), mapping->size -= page_end(a[1]);
        return PASS_ON(), 1;
    case SYS_mremap:
        if (!(mapping = mapping_at(a[0], a[1])) || a[3] & ~MREMAP_MAYMOVE) return 0;
        if (PASS_ON() >= 0) *mapping = (struct span){*result, page_end(a[2]), NULL};
        return 1;
    case SYS_open:
    case SYS_openat:
        if (PASS_ON() > highest_file) highest_file = *result;
        return *result < GO;
    case SYS_close:
        if ((unsigned)a[0] >= GO) return 0;
        has_closed_a_stream |= (unsigned)a[0] < 3;
        return PASS_ON(), 1;
    case SYS_clock_gettime: /* A program's CPU time starts from zero. */
        if (!PASS_ON() && (a[0] == CLOCK_PROCESS_CPUTIME_ID || a[0] == CLOCK_THREAD_CPUTIME_ID)) {
            long used = cpu_ns() - run_started_ns;
            *(struct timespec *)a[1] = (struct timespec){used / BILLION, used % BILLION};
        }
        return 1;
    case SYS_ioctl: /* Only the question whether a stream is a terminal. */
        return a[1] == 0x5401 && (PASS_ON(), 1);
    case SYS_prlimit64:
        return !a[2] && (PASS_ON(), 1);
    case SYS_rt_sigprocmask: /* `abort` asks. With no handlers and no timers, a mask changes nothing. */
        if (a[2]) *(long *)a[2] = 0;
        return *result = 0, 1;
    case SYS_rt_sigaction: /* Rust's start-up asks. A run that meets one of these is declined anyway. */
        if (a[0] != SIGPIPE && a[0] != SIGSEGV && a[0] != SIGBUS) return 0;
        if (a[2]) copy((void *)a[2], (long[4]){0}, 4 * sizeof(long));
        return *result = 0, 1;
    case SYS_sigaltstack:
        if (a[1]) *(stack_t *)a[1] = (stack_t){.ss_flags = SS_DISABLE};
        return *result = 0, 1;
    case SYS_rseq: /* The kernel would write into memory that is put back. */
        return *result = -ENOSYS, 1;
    case SYS_arch_prctl:
    case SYS_set_tid_address:
    case SYS_set_robust_list:
        return !span_count && (PASS_ON(), 1);
    }
    return 0;
}

static void on_signal(int signal, siginfo_t *info, ucontext_t *frame) {
    greg_t *r = frame->uc_mcontext.gregs;
    long number = info->si_syscall, a[] = {r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10], r[REG_R8], r[REG_R9]};
    if (signal != SIGSYS) {
        end_run(DECLINED); /* Whether a stray address is mapped differs here. */
    } else if (!span_count && number == (is_dynamic ? SYS_tuxcall : SYS_mprotect)) {
        /* The last thing that a static glibc does before the constructors is to protect its relocations. */
        require(is_dynamic || make_call(number, a, &r[REG_RAX]));
        take_snapshot(frame);
        await_run(0);
    } else if (number == SYS_exit_group || number == SYS_exit) {
        end_run((a[0] & 0xff) << 8);
    } else if (number == SYS_tgkill && a[2] == SIGABRT && a[0] == CALL(getpid, 0)) {
        end_run(SIGABRT);
    } else if (!make_call(number, a, &r[REG_RAX])) {
        end_run(DECLINED);
    }
}

static void set_traps(void) {
    enum { COUNT = sizeof HARMLESS / sizeof *HARMLESS, ADDRESS = offsetof(struct seccomp_data, instruction_pointer) };
    static struct sock_filter code[COUNT + 7];
    struct sock_filter *next = code;
    *next++ = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr));
    for (int i = 0; i < COUNT; i++)
        *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, HARMLESS[i], COUNT - i + 3, 0);
    *next++ = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS);
    *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (unsigned)(long)after_gate, 0, 3);
    *next++ = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, ADDRESS + 4);
    *next++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (long)after_gate >> 32, 0, 1);
    *next++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    *next++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP);
    struct sock_fprog filter = {next - code, code};
    stack_t stack = {.ss_sp = here(own_stack), .ss_size = sizeof own_stack};
    long action[] = {(long)here(on_signal), SA_SIGINFO | SA_ONSTACK | RESTORER, (long)here(leave_handler), -1};
    static const int caught[] = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    require(!CALL(sigaltstack, &stack));
    for (int i = 0; i < 5; i++) require(!CALL(rt_sigaction, caught[i], action, 0, 8));
    CALL(prctl, PR_SET_NO_NEW_PRIVS, 1);
    require(!CALL(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
}

static void map_segment(int file, long base, const Elf64_Phdr *segment) {
    long start = page_start(base + segment->p_vaddr), stored = base + segment->p_vaddr + segment->p_filesz;
    long end = page_end(base + segment->p_vaddr + segment->p_memsz), flags = MAP_PRIVATE | MAP_FIXED;
    int access = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) | (segment->p_flags & PF_X ? PROT_EXEC : 0);
    require(mapping_count < MOST_SEGMENTS);
    require(map(start, stored - start, access, flags, file, page_start(segment->p_offset)) == start);
    if (segment->p_memsz == segment->p_filesz) return;
    for (volatile char *at = (char *)stored; (long)at < page_end(stored); at++) *at = 0;
    if (end > page_end(stored))
        require(map(page_end(stored), end - page_end(stored), access, flags | MAP_ANONYMOUS, -1, 0) > 0);
}

struct image { long base, entry, table, segments; const char *interpreter; };

static struct image load(const char *path) {
    static Elf64_Ehdr header;
    static Elf64_Phdr segments[MOST_SEGMENTS];
    long file = CALL(open, path, O_RDONLY), size = 0, base = 0;
    require(CALL(pread64, file, &header, sizeof header) == sizeof header && header.e_machine == EM_X86_64 &&
            header.e_phnum <= MOST_SEGMENTS);
    CALL(pread64, file, segments, header.e_phnum * sizeof *segments, header.e_phoff);
    for (Elf64_Phdr *one = segments; one < segments + header.e_phnum; one++)
        if (one->p_type == PT_LOAD) size = one->p_vaddr + one->p_memsz;
    if (header.e_type == ET_DYN) base = MOAT + map(0, size + 2L * MOAT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct image image = {base, base + header.e_entry, 0, header.e_phnum, NULL};
    for (Elf64_Phdr *one = segments; one < segments + header.e_phnum; one++) {
        if (one->p_type == PT_INTERP) image.interpreter = (char *)base + one->p_vaddr;
        if (one->p_type == PT_LOAD) map_segment(file, base, one);
        if (one->p_type == PT_LOAD && !one->p_offset) image.table = base + one->p_vaddr + header.e_phoff;
    }
    CALL(close, file);
    return image;
}

/* `stack` holds what the kernel gave us: the count of arguments, the arguments, the environment, the vector. */
HIDDEN void begin(long *stack) {
    struct image program = load((char *)stack[2]);
    struct image first = (is_dynamic = !!program.interpreter) ? load(program.interpreter) : program;
    entry = program.entry;
    long *word = stack + stack[0] + 2;
    while (*word++) continue;
    for (; *word != AT_NULL; word += 2) {
        if (*word == AT_PHDR) word[1] = program.table;
        if (*word == AT_PHNUM) word[1] = program.segments;
        if (*word == AT_BASE) word[1] = is_dynamic ? first.base : 0;
        if (*word == AT_ENTRY) word[1] = is_dynamic ? (long)before_entry : entry;
        if (*word == AT_EXECFN) stack_end = page_end(word[1] + 1); /* The last thing on the stack. */
    }
    stack[0]--; /* Our own name goes. */
    copy(stack + 1, stack + 2, (char *)(word + 2) - (char *)(stack + 2));
    for (int fd = 0; fd < 3; fd++) CALL(dup2, fd, STREAMS + fd);
    heap_start = CALL(brk, 0);
    set_traps();
    __asm__ volatile("mov %0, %%rsp; xor %%edx, %%edx; xor %%ebp, %%ebp; jmp *%1"
                     : : "D"(stack), "S"(first.entry) : "memory");
}
