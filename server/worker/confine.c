#include "worker/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "worker/protocol.h"

typedef struct {
    int call;
    struct scmp_arg_cmp condition; /* zeroed for none */
} Rule;

#define ALLOW(name)                                                                                \
    { .call = SCMP_SYS(name) }
#define ALLOW_IF(name, ...)                                                                        \
    {                                                                                              \
        SCMP_SYS(name), {                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const Rule RULES[] = {
    /* No new code, and no shared memory, which would escape the count or alter a body. */
    ALLOW(brk),
    ALLOW(munmap),
    ALLOW(mremap),
    ALLOW_IF(mprotect, 2, SCMP_CMP_MASKED_EQ, PROT_EXEC, 0),
    ALLOW_IF(madvise, 2, SCMP_CMP_LE, MADV_DODUMP, 0),

    ALLOW_IF(clone, 0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD),
    ALLOW(futex),
    ALLOW(sched_yield),
    ALLOW(set_robust_list),
    ALLOW(rseq),
    ALLOW(rt_sigaction),
    ALLOW(rt_sigprocmask),
    ALLOW(rt_sigreturn),
    ALLOW(restart_syscall),
    ALLOW(exit),
    ALLOW(exit_group),

    ALLOW(clock_gettime),
    ALLOW(gettimeofday),
    ALLOW(getrandom),

    ALLOW_IF(write, 0, SCMP_CMP_EQ, CHANNEL, 0),
    ALLOW_IF(recvmsg, 0, SCMP_CMP_EQ, CHANNEL, 0),
    ALLOW(pread64),
    ALLOW(close),
#ifdef DEBUG_WORKERS
    ALLOW_IF(write, 0, SCMP_CMP_EQ, STDERR_FILENO, 0),
    ALLOW(getpid),
    ALLOW(gettid),
    ALLOW(sigaltstack),
    ALLOW(nanosleep),
    ALLOW_IF(sched_getaffinity, 0, SCMP_CMP_GE, 0, 0),
#endif
};

static bool add_rules(scmp_filter_ctx context) {
    for (const Rule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++)
        if (seccomp_rule_add_array(context, SCMP_ACT_ALLOW, rule->call, rule->condition.op != 0,
                                   &rule->condition) != 0)
            return false;
    return seccomp_rule_add(context, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 2,
                            SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0),
                            SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED, 0)) == 0;
}

/* A refusal is ENOSYS and no death, since libc tries calls that it can do without: clone3 before
 * clone, and files in /proc and /sys. */
void confine_compile(SyscallFilter *filter) {
    seccomp_api_set(3); /* spares it a dozen probes of the kernel */
    scmp_filter_ctx context = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    int ends[2];
    ssize_t size = 0;
    if (context && add_rules(context) && pipe(ends) == 0) {
        if (seccomp_export_bpf(context, ends[1]) == 0)
            size = read(ends[0], filter->steps, sizeof filter->steps);
        close(ends[0]);
        close(ends[1]);
    }
    seccomp_release(context);
    bool whole = size > 0 && (size_t)size < sizeof filter->steps;
    filter->count = whole ? (unsigned short)((size_t)size / sizeof *filter->steps) : 0;
}

Confinement confine(const SyscallFilter *filter) {
    struct sock_fprog program = {filter->count, (struct sock_filter *)filter->steps};
    if (!filter->count)
        return CONFINEMENT_FAILED;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    long result =
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program);
    if (result == 0)
        return CONFINED;
    return result < 0 && (errno == ENOSYS || errno == EINVAL || errno == EPERM)
               ? CONFINEMENT_UNAVAILABLE
               : CONFINEMENT_FAILED;
}
