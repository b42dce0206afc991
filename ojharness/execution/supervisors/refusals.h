/* The part of supervisor.c that notes when an inherited `ulimit -v` or `-d` refuses a program memory.
 *
 * A program may swallow the refusal and print something wrong, and the kernel keeps no count. So under such a
 * limit each large mapping waits until we have looked whether it will fit. Without one, nothing is watched. */
#include <malloc.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum { LARGE_MAPPING = 1 << 20 }; /* The least that malloc asks for once its heap cannot grow. */

static int mapping_requests = -1;
static struct rlimit address_limit, data_limit;

/* What a run's `refused` starts as. */
static int64_t no_refusal(void) { return mapping_requests < 0 ? UNWATCHED : 0; }

#if defined(SECCOMP_FILTER_FLAG_TSYNC_ESRCH) && defined(SYS_mmap) && defined(M_MMAP_MAX)

static void watch_mappings(void) {
    enum { SIZE = offsetof(struct seccomp_data, args[1]) };
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mremap, 5, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SIZE),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, LARGE_MAPPING, 2, 0),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SIZE + 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    getrlimit(RLIMIT_AS, &address_limit);
    getrlimit(RLIMIT_DATA, &data_limit);
    if (address_limit.rlim_cur == RLIM_INFINITY && data_limit.rlim_cur == RLIM_INFINITY) return;
    mallopt(M_MMAP_MAX, 0); /* We would wait for ourselves. */
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    /* A kernel that is too old to let a call go on refuses the last of these flags. */
    int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    mapping_requests = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
}

/* The bytes that a call adds. A mere reservation counts for none, since runtimes try one and make do without. */
static uint64_t growth_by(const struct seccomp_data *call) {
    if (call->nr == SYS_mremap) return call->args[2] > call->args[1] ? call->args[2] - call->args[1] : 0;
    int is_reservation = call->args[2] == PROT_NONE && !(call->args[3] & MAP_STACK);
    return is_reservation || call->args[3] & MAP_FIXED ? 0 : call->args[1];
}

static void let_mapping_go_on(void) {
    struct seccomp_notif asked = {0};
    struct sysinfo machine;
    char process[32];
    unsigned long total = 0, data = 0, page = sysconf(_SC_PAGESIZE);
    if (ioctl(mapping_requests, SECCOMP_IOCTL_NOTIF_RECV, &asked)) return;
    snprintf(process, sizeof process, "/proc/%u", asked.pid);
    sscanf(proc_text(process, "statm"), "%lu %*u %*u %*u %*u %lu", &total, &data);
    sysinfo(&machine);
    uint64_t growth = growth_by(&asked.data);
    /* More than the machine has is refused under no limit too. */
    int is_possible = growth <= (uint64_t)(machine.totalram + machine.totalswap) * machine.mem_unit;
    int fits = total * page + growth <= address_limit.rlim_cur && data * page + growth <= data_limit.rlim_cur;
    if (growth && is_possible && !fits) reply.stats.refused = growth;
    struct seccomp_notif_resp answer = {.id = asked.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(mapping_requests, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

#else

static void watch_mappings(void) {}
static void let_mapping_go_on(void) {}

#endif
