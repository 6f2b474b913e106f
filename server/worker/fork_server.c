#include "worker/fork_server.h"

#include <iconv.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "worker/descriptors.h"

#ifdef DEBUG_WORKERS
enum { LAST_STREAM_CLOSED = STDOUT_FILENO };
#else
enum { LAST_STREAM_CLOSED = STDERR_FILENO };
#endif

/* As fork, but the child has only one descriptor, as CHANNEL, and ends with the calling thread. */
static pid_t fork_child(const char *name, int channel) {
    pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || dup2(channel, CHANNEL) < 0)
        _exit(EXIT_FAILURE);
    prctl(PR_SET_NAME, name);
    for (int stream = 0; stream <= LAST_STREAM_CLOSED; stream++)
        close(stream);
    closefrom(CHANNEL + 1);
    return 0;
}

/* A terminal or a service manager signals all processes at once, but a server has yet to drain. */
static void ignore_signals(void) {
    static const int IGNORED[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGTTOU};
    for (size_t i = 0; i < COUNT_OF(IGNORED); i++)
        signal(IGNORED[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

static void forget_environment(void) {
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "TZ=", strlen("TZ=")) != 0)
            explicit_bzero(*variable, strlen(*variable));
}

/* iconv reads a file for each encoding, unless a converter for that is still open. */
static void load_encodings(void) {
    static const char *const ENCODINGS[] = {"UTF-16LE", "UTF-32LE", "CP437"};
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++)
        (void)iconv_open("UTF-8", ENCODINGS[i]);
}

static void start_worker(const WorkerSetup *setup, const SyscallFilter *filter, int channel,
                         int page_file) {
    SharedPage *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, page_file, 0);
    if (page != MAP_FAILED && fork_child("raypost-worker", channel) == 0)
        worker_main(setup, filter, page);
    if (page != MAP_FAILED)
        munmap(page, sizeof *page);
    close(channel);
    close(page_file);
}

static void reap(const ForkRequest *request) {
    int status = 0;
    waitpid(request->pid, &status, 0);
    if (request->kind == FORK_REAP_REPORT)
        send(CHANNEL, &status, sizeof status, 0);
}

static _Noreturn void serve(const WorkerSetup *setup) {
    ignore_signals();
    if (setup->own_group)
        setpgid(0, 0);
    forget_environment();
    load_encodings();
    SyscallFilter filter;
    confine_compile(&filter);

    ForkRequest request;
    int files[MAX_DESCRIPTORS];
    while (receive_with_descriptors(CHANNEL, &request, sizeof request, files) == sizeof request) {
        if (request.kind == FORK_START) {
            loader_preload(request.libraries);
            start_worker(setup, &filter, files[0], files[1]);
        } else {
            reap(&request);
        }
    }
    _exit(EXIT_SUCCESS);
}

pid_t fork_server_start(const WorkerSetup *setup, int *socket) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t pid = fork_child("raypost-fork", ends[1]);
    if (pid == 0)
        serve(setup);
    close(ends[1]);
    *socket = ends[0];
    return pid;
}
