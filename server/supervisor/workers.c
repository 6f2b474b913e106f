#include "supervisor/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "flags.h"
#include "machine.h"
#include "worker/descriptors.h"
#include "worker/fork_server.h"

enum { LITTLE_MEMORY = 24 << 20 };

/* How long an idle worker may keep much memory, and little. */
static const double SHORT_IDLE_SECONDS = 1, LONG_IDLE_SECONDS = 15;

static void free_worker(Worker *worker) {
    int error = errno;
    if (worker->page != MAP_FAILED)
        munmap(worker->page, sizeof *worker->page);
    close(worker->socket);
    close(worker->statm);
    free(worker);
    errno = error;
}

static bool request_fork(Workers *workers, Worker *worker, const int files[2]) {
    if (files[1] < 0 || ftruncate(files[1], sizeof *worker->page) != 0)
        return false;
    worker->page =
        mmap(NULL, sizeof *worker->page, PROT_READ | PROT_WRITE, MAP_SHARED, files[1], 0);
    if (worker->page == MAP_FAILED)
        return false;
    worker->page->threads = workers_thread_share(workers);
    ForkRequest request = {.kind = FORK_START, .libraries = worker->libraries};
    return send_with_descriptors(workers->control, &request, sizeof request, files, 2, 0) > 0;
}

/* Doesn't wait for the process. NULL with errno set. */
static Worker *spawn(Workers *workers) {
    int ends[2];
    Worker *worker = malloc(sizeof *worker);
    if (!worker || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        free(worker);
        return NULL;
    }
    *worker = (Worker){
        .socket = ends[0], .page = MAP_FAILED, .libraries = workers->libraries, .statm = -1};
    int files[2] = {ends[1], memfd_create("page", MFD_CLOEXEC)};
    bool requested = request_fork(workers, worker, files);
    int error = errno;
    close(files[0]);
    close(files[1]);
    errno = error;
    if (requested)
        return worker;
    free_worker(worker);
    return NULL;
}

/* Waits for the greeting, unless that has come before. False if the worker can't take a job. */
static bool is_ready(Worker *worker) {
    if (worker->pid) /* an idle worker has nothing to say, so any news is bad */
        return poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) == 0;
    Greeting greeting;
    if (TEMP_FAILURE_RETRY(recv(worker->socket, &greeting, sizeof greeting, 0)) != sizeof greeting)
        return false;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", greeting.pid);
    worker->pid = greeting.pid;
    worker->confined = greeting.confined;
    worker->statm = open(path, O_RDONLY | O_CLOEXEC);
    worker->floor = process_memory(worker->statm).anonymous;
    return greeting.ready && clock_getcpuclockid(worker->pid, &worker->cpu_clock) == 0 &&
           is_ready(worker);
}

void workers_measure(Workers *workers, Worker *worker) {
    size_t anonymous = process_memory(worker->statm).anonymous;
    size_t resident = anonymous > worker->floor ? anonymous - worker->floor : 0;
    workers->resident += resident - worker->resident;
    worker->resident = resident;
}

size_t workers_thread_share(const Workers *workers) {
    size_t running = workers->running;
    return running ? (workers->setup.threads + running - 1) / running : workers->setup.threads;
}

static void reap(Workers *workers, pid_t pid, int *status) {
    ForkRequest request = {.kind = status ? FORK_REAP_REPORT : FORK_REAP, .pid = pid};
    if (status)
        pthread_mutex_lock(&workers->control_lock);
    if (send(workers->control, &request, sizeof request, MSG_NOSIGNAL) > 0 && status)
        TEMP_FAILURE_RETRY(recv(workers->control, status, sizeof *status, 0));
    if (status)
        pthread_mutex_unlock(&workers->control_lock);
}

/* The socket closes once the memory has gone back. Waiting for that here leaves the fork server
 * free for others, and keeps the memory on the books until then. */
void workers_discard(Workers *workers, Worker *worker, int *status) {
    if (!worker->pid)
        is_ready(worker);
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        if (status || worker->resident > workers->setup.max_memory / 256)
            poll(&(struct pollfd){.fd = worker->socket}, 1, -1);
        reap(workers, worker->pid, status);
    }
    workers->resident -= worker->resident;
    pthread_mutex_lock(&workers->lock);
    workers->kept -= worker->kept;
    pthread_mutex_unlock(&workers->lock);
    free_worker(worker);
}

/* A spare waits behind the workers that have run, whose memory is warm. */
static void keep_a_spare(Workers *workers) {
    Worker *spare = workers->idle_count ? NULL : spawn(workers);
    if (!spare)
        return;
    pthread_mutex_lock(&workers->lock);
    TAILQ_INSERT_TAIL(&workers->idle, spare, link);
    workers->idle_count++;
    pthread_mutex_unlock(&workers->lock);
}

/* Takes the first idle worker that the test, if any, accepts. */
static Worker *take_idle(Workers *workers, bool (*test)(const Workers *, const Worker *)) {
    pthread_mutex_lock(&workers->lock);
    Worker *worker = TAILQ_FIRST(&workers->idle);
    while (worker && test && !test(workers, worker))
        worker = TAILQ_NEXT(worker, link);
    if (worker) {
        TAILQ_REMOVE(&workers->idle, worker, link);
        workers->idle_count--;
    }
    pthread_mutex_unlock(&workers->lock);
    return worker;
}

Worker *workers_take(Workers *workers) {
    Worker *worker;
    while ((worker = take_idle(workers, NULL)) &&
           (worker->libraries != workers->libraries || !is_ready(worker)))
        workers_discard(workers, worker, NULL);
    if (!worker && (worker = spawn(workers)) && !is_ready(worker)) {
        workers_discard(workers, worker, NULL);
        errno = EAGAIN;
        return NULL;
    }
    if (worker && !workers->single_job)
        keep_a_spare(workers);
    return worker;
}

/* Together, workers keep a twentieth of the budget from one job to the next. */
void workers_put_back(Workers *workers, Worker *worker) {
    worker->idle_since = clock_seconds();
    pthread_mutex_lock(&workers->lock);
    workers->kept += worker->resident - worker->kept;
    worker->kept = worker->resident;
    bool stays = workers->kept <= workers->setup.max_memory / 20 &&
                 workers->idle_count < 2 * workers->setup.threads + 4;
    if (stays) {
        TAILQ_INSERT_HEAD(&workers->idle, worker, link);
        workers->idle_count++;
    }
    pthread_mutex_unlock(&workers->lock);
    if (!stays)
        workers_discard(workers, worker, NULL);
}

static bool has_idled_enough(const Workers *workers, const Worker *worker) {
    bool much = workers->kept > LITTLE_MEMORY || workers->kept > workers->setup.max_memory / 32;
    return worker->idle_since > 0 &&
           clock_seconds() - worker->idle_since > (much ? SHORT_IDLE_SECONDS : LONG_IDLE_SECONDS);
}

bool workers_tend(Workers *workers) {
    for (Worker *worker; (worker = take_idle(workers, has_idled_enough));)
        workers_discard(workers, worker, NULL);
    keep_a_spare(workers);
    return poll(&(struct pollfd){.fd = workers->control}, 1, 0) <= 0;
}

bool workers_start(Workers *workers, WorkerSetup setup, LibrarySet libraries) {
    *workers = (Workers){.setup = setup,
                         .control_lock = PTHREAD_MUTEX_INITIALIZER,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .libraries = libraries};
    TAILQ_INIT(&workers->idle);
    signal(SIGXFSZ, SIG_IGN); /* a limit on files binds those in memory too: let the call fail */
    workers->fork_server = fork_server_start(&workers->setup, &workers->control);
    if (workers->fork_server < 0)
        return complain("can't start a process: %s", strerror(errno));
    keep_a_spare(workers);
    return true;
}

void workers_stop(Workers *workers) {
    for (Worker *worker; (worker = take_idle(workers, NULL));)
        workers_discard(workers, worker, NULL);
    close(workers->control);
    TEMP_FAILURE_RETRY(waitpid(workers->fork_server, NULL, 0));
}
