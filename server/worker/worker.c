#include "worker/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "worker/action.h"
#include "worker/channel.h"
#include "worker/heap.h"
#include "worker/remote_disk.h"

enum { MEBIBYTE = 1 << 20 };

/* The job's budget, which draws on the supervisor's in steps. */
typedef struct {
    Budget budget;
    pthread_mutex_t lock;
    atomic_size_t credit;
    size_t step;
} Account;

static bool is_balanced(const Account *account) {
    size_t used = account->budget.used, credit = account->credit;
    return used <= credit && credit - used <= 2 * account->step;
}

static void rebalance(Budget *budget) {
    Account *account = (Account *)budget;
    if (is_balanced(account))
        return;
    pthread_mutex_lock(&account->lock);
    while (!is_balanced(account)) {
        size_t wanted = budget->used + account->step;
        if (wanted > account->credit) {
            channel_ask(MESSAGE_MEMORY, wanted, bytes_of(""), NULL);
        } else {
            channel_send(MESSAGE_MEMORY, wanted, bytes_of(""));
            channel_flush();
        }
        account->credit = wanted;
    }
    pthread_mutex_unlock(&account->lock);
}

/* The supervisor hears of a library before any of it runs, since afterwards we might lie. */
static const void *load_library(Job *job, const char *name) {
    size_t index = loader_index_of(name);
    channel_send(MESSAGE_LIBRARY, index, bytes_of(""));
    channel_flush();
    if (!loader_has_tried(index))
        _exit(EXIT_SUCCESS);
    return loader_load(job, name);
}

static void act_on_disk(Job *job, const Kernel *kernel, const Order *order, const char *name) {
    SourceFile input = {.name = name};
    FileSource source = {.files = &input, .count = 1, .disk = &REMOTE_DISK};
    size_t size = strlen(name);
    SourceFile other = {.name = name + size + 1};
    FileSource earlier = {.files = &other, .count = 1, .disk = &EARLIER_DISK};
    if (size < order->text_size)
        action_compare(job, kernel, order->action, &earlier, &source, &order->options);
    else
        action_on_files(job, kernel, order->action, &source, &order->options);
}

static void act_on_body(Job *job, const Kernel *kernel, const Order *order, Bytes type, int file) {
    size_t size = order->body_size;
    char *body = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    if (body == MAP_FAILED) {
        job_fail(job, FAULT_BUSY, NOWHERE, "the machine has no memory to spare; try again");
        return;
    }
    if (job_charge(job, size))
        action_on_upload(job, kernel, order->action, type, (Bytes){body, size}, &order->options);
    if (size)
        munmap(body, size);
}

static void send_warnings(const Job *job) {
    for (size_t i = 0; i < job_warnings_kept(job); i++) {
        const Warning *warning = &job->warnings[i];
        char text[MAX_NAME_BYTES + 1 + MAX_DETAIL_BYTES];
        int size = snprintf(text, sizeof text, "%.*s%c%.*s", MAX_NAME_BYTES,
                            warning->place.file ? warning->place.file : "", '\0',
                            MAX_DETAIL_BYTES - 1, warning->text);
        channel_send(MESSAGE_WARNING, warning->place.line, (Bytes){text, (size_t)size});
    }
}

static void do_job(const WorkerSetup *setup, Job *job, Pool *pool) {
    Order order;
    int body = channel_receive(&order, sizeof order);
    char text[MAX_ORDER_TEXT + 1];
    channel_receive(text, order.text_size);
    text[order.text_size] = '\0';

    Account account = {
        .budget = {.limit = setup->max_memory, .reserve = setup->reserve, .on_change = rebalance},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .credit = order.credit,
        .step = order.credit_step};
    job_begin(job, &account.budget, pool, setup->limits);
    job->load_library = load_library;
    if (order.from_disk) {
        act_on_disk(job, setup->kernel, &order, text);
    } else {
        act_on_body(job, setup->kernel, &order, (Bytes){text, order.text_size}, body);
        close(body);
    }
    send_warnings(job);
    size_t unsent = job->warning_count - job_warnings_kept(job);
    account.budget.on_change = NULL;
    if (!order.is_last)
        job_end(job);
    channel_send(MESSAGE_END, unsent, bytes_of(""));
    channel_flush();
}

/* The supervisor holds a worker to the budget, but looks only every few milliseconds. The kernel's
 * limit counts address space, so it leaves room for the stacks and the heap's padding. */
static void set_resource_limits(const WorkerSetup *setup) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef DEBUG_WORKERS
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    size_t each = stack.rlim_cur == RLIM_INFINITY ? 8 * MEBIBYTE : stack.rlim_cur;
    size_t data = 2 * setup->max_memory + setup->threads * each + 32 * MEBIBYTE;
    setrlimit(RLIMIT_DATA, &(struct rlimit){data, data});
#else
    (void)setup;
#endif
}

_Noreturn void worker_main(const WorkerSetup *setup, const SyscallFilter *filter,
                           SharedPage *page) {
    set_resource_limits(setup);
    heap_prepare(setup->max_memory);
    Pool *pool = pool_start_shared(setup->threads, &page->threads);
    Greeting greeting = {.pid = getpid()};
    Confinement confinement = pool && channel_open() ? confine(filter) : CONFINEMENT_FAILED;
    greeting.ready = confinement != CONFINEMENT_FAILED;
    greeting.confined = confinement == CONFINED;
    if (write(CHANNEL, &greeting, sizeof greeting) != sizeof greeting || !greeting.ready)
        _exit(EXIT_FAILURE);
    for (;;)
        do_job(setup, &page->job, pool);
}
