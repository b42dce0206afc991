/* Preloaded into runtimes that ask the C library where the first thread's stack is. The library looks that up
 * in /proc, and a jail has none. Mono would then abort, and CPython from 3.14 would assume a stack of 4 MB. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

extern void *__libc_stack_end __attribute__((weak)); /* musl has none, and needs no /proc. */

int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    int (*real)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    struct rlimit limit;
    if (!real(thread, attributes)) return 0;
    getrlimit(RLIMIT_STACK, &limit);
    uintptr_t page = sysconf(_SC_PAGESIZE), top = ((uintptr_t)__libc_stack_end / page + 1) * page;
    /* The arguments and the environment lie above, and count towards the limit. */
    size_t size = (limit.rlim_cur < 1UL << 31 ? limit.rlim_cur : 1UL << 31) / page * page - (1 << 18);
    pthread_attr_init(attributes);
    return pthread_attr_setstack(attributes, (void *)(top - size), size);
}
