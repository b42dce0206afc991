/* Linked into a C or C++ program that uses these functions, so that its temporary files go to TMPDIR.
 * The C library's own insist on /tmp, which Landlock cannot replace. Each is weak: a program's own comes first. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

WEAK FILE *tmpfile(void) {
    char path[4096];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/tmpfXXXXXX", folder ? folder : ".");
    int fd = mkstemp(path);
    if (fd < 0) return NULL;
    syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    return fdopen(fd, "w+b");
}

FILE *tmpfile64(void) __attribute__((weak, alias("tmpfile")));

/* A name has room for only L_tmpnam bytes, so it is relative to the working folder, which is TMPDIR too. */
WEAK char *tmpnam(char name[L_tmpnam]) {
    static char own[L_tmpnam];
    static unsigned count;
    if (!name) name = own;
    snprintf(name, L_tmpnam, "./tmpnam%u", __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
    return name;
}
