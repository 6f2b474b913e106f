/* The supervisor and the confinement, against a worker that does whatever its order names. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "unit.h"

#include "supervisor/run.h"
#include "worker/channel.h"

enum { BUDGET = 64 << 20 };

static SharedPage *page;
static pid_t own_pid, parent_pid;

static void report(const char *json) {
    channel_send(MESSAGE_JSON, 0, text_bytes(json));
}

static void tell_pid(void) {
    char json[32];
    snprintf(json, sizeof json, "{\"pid\":%d}", own_pid);
    report(json);
}

static bool is_refused(long result) {
    return result == -1 && errno == ENOSYS;
}

static void try_the_kernel(void) {
    bool refused =
        is_refused(open("/dev/null", O_RDONLY)) && is_refused(socket(AF_UNIX, SOCK_STREAM, 0)) &&
        is_refused(execl("/bin/true", "true", NULL)) && is_refused(kill(parent_pid, 0)) &&
        is_refused(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) && is_refused(access("/", F_OK)) &&
        is_refused(syscall(SYS_mmap, 0, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) &&
        is_refused(syscall(SYS_mmap, 0, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    report(refused ? "{\"refused\":true}" : "{\"refused\":false}");
}

static void use_a_library(void) {
    size_t index = loader_index_of("stb");
    channel_send(MESSAGE_LIBRARY, index, text_bytes(""));
    channel_flush();
    if (!loader_has_tried(index))
        _exit(0);
    tell_pid();
}

static void crash(void) {
    __builtin_trap();
}

static void spin(void) {
    for (;;)
        page->job.progress.phase = (Phase)99;
}

static void hoard(void) {
    size_t size = 2 * BUDGET;
    memset(mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, size);
    spin();
}

static void ask_too_much(void) {
    channel_ask(MESSAGE_MEMORY, SIZE_MAX, text_bytes(""), NULL);
}

static void ask_for_a_file(void) {
    channel_ask(MESSAGE_OPEN, 0, text_bytes("/dev/null"), NULL);
}

static void send_nonsense(void) {
    channel_send((MessageKind)99, 0, text_bytes(""));
}

static void send_a_page(void) {
    channel_send(MESSAGE_PICTURE, 0, text_bytes("<script>"));
}

static void send_an_escape(void) {
    report("{\"a\":\"\033[2J\"}");
}

static void send_nothing(void) {
}

static void scribble(void) {
    memset(&page->job, 'x', sizeof page->job);
}

static void leave_texts_open(void) {
    scribble();
    page->job.problem.fault = FAULT_CONTENT;
    page->job.problem.limit = LIMIT_NONE;
}

typedef void Deed(void);

/* A worker is a fork, so the address of a function means the same to it. */
_Noreturn void worker_main(const WorkerSetup *setup, const SyscallFilter *filter,
                           SharedPage *shared) {
    (void)setup;
    page = shared;
    own_pid = getpid();
    parent_pid = getppid();
    Greeting greeting = {own_pid, channel_open(), confine(filter) == CONFINED};
    if (write(CHANNEL, &greeting, sizeof greeting) < 0)
        _exit(1);
    for (;;) {
        Order order;
        Deed *deed;
        channel_receive(&order, sizeof order);
        channel_receive(&deed, sizeof deed);
        deed();
        channel_send(MESSAGE_END, 0, text_bytes(""));
        channel_flush();
    }
}

static Workers workers;

static void keep_time(Run *run) {
    assert_in_range(run->job->progress.phase, 0, PHASE_COUNT - 1);
    if (run->context && run->seconds_worked > 0.02)
        job_fail(run->job, FAULT_TIME, NOWHERE, "too long");
}

/* The worker's JSON, or NULL. */
static const char *order(Job *job, Deed *deed) {
    job_restart(job);
    job->budget->limit = BUDGET;
    Run run = {.job = job,
               .action = ACTION_INSPECT,
               .options = &(Options){0},
               .content_type = {(const char *)&deed, sizeof deed},
               .watch = keep_time,
               .context = deed == spin ? job : NULL};
    return run_in_worker(&workers, &run) ? run.documents.items->data : NULL;
}

static long pid_that_does(Job *job, Deed *deed) {
    const char *json = order(job, deed);
    assert_non_null(json);
    return strtol(strchr(json, ':') + 1, NULL, 10);
}

static void a_worker_has_no_files_sockets_programs_or_signals(void **state) {
    assert_string_equal(order(*state, try_the_kernel), "{\"refused\":true}");
}

static void a_worker_serves_again_unless_it_ran_a_library(void **state) {
    long first = pid_that_does(*state, tell_pid);
    assert_int_equal(pid_that_does(*state, tell_pid), first);
    long second = pid_that_does(*state, use_a_library);
    assert_int_not_equal(second, first);
    assert_int_not_equal(pid_that_does(*state, use_a_library), second);
}

static void each_misdeed_costs_only_its_own_job(void **state) {
    static const struct {
        Deed *deed;
        Fault fault;
        const char *words;
    } CASES[] = {
        {crash, FAULT_CRASH, "was killed"},
        {spin, FAULT_TIME, "too long"},
#ifndef DEBUG_WORKERS
        {hoard, FAULT_MEMORY, "64 MiB"},
#endif
        {ask_too_much, FAULT_MEMORY, "64 MiB"},
        {ask_for_a_file, FAULT_CRASH, "invalid question"},
        {send_nonsense, FAULT_CRASH, "invalid message"},
        {send_a_page, FAULT_CRASH, "invalid picture"},
        {send_an_escape, FAULT_CRASH, "invalid report"},
        {send_nothing, FAULT_CRASH, "invalid result"},
        {scribble, FAULT_CRASH, "invalid error"},
        {leave_texts_open, FAULT_CONTENT, "xxx"},
    };
    (void)hoard;
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        long before = pid_that_does(job, tell_pid);
        assert_null(order(job, CASES[i].deed));
        assert_problem(job, CASES[i].fault, job->problem.line, CASES[i].words);
        assert_true(strlen(job->problem.detail) < MAX_DETAIL_BYTES);
        assert_int_not_equal(pid_that_does(job, tell_pid), before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_worker_has_no_files_sockets_programs_or_signals),
        JOB_TEST(a_worker_serves_again_unless_it_ran_a_library),
        JOB_TEST(each_misdeed_costs_only_its_own_job),
    };
    if (!workers_start(&workers, (WorkerSetup){.threads = 1, .max_memory = BUDGET}, 0))
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    workers_stop(&workers);
    return failures;
}
