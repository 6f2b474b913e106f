#include "supervisor/run.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "supervisor/broker.h"
#include "supervisor/results.h"

enum { LARGEST_CREDIT_STEP = 4 << 20 };

/* Small enough that the unused credit of all running jobs is a small part of the budget. */
static size_t credit_step(const WorkerSetup *setup) {
    size_t step = setup->max_memory / (64 * (setup->threads + 2));
    return step < LARGEST_CREDIT_STEP ? step : LARGEST_CREDIT_STEP;
}

static bool send_order(Attempt *attempt) {
    const Run *run = attempt->run;
    Bytes text = run->broker ? bytes_of(run->input) : run->content_type;
    struct {
        Order order;
        char text[MAX_ORDER_TEXT];
    } packet;
    Order *order = memset(&packet.order, 0, sizeof *order); /* its padding too */
    order->action = run->action;
    order->options = *run->options;
    order->from_disk = run->broker;
    order->is_last = attempt->workers->single_job;
    order->text_size = text.size < MAX_ORDER_TEXT ? text.size : MAX_ORDER_TEXT;
    order->body_size = run->body_size;
    order->credit_step = credit_step(&attempt->workers->setup);
    order->credit = run->body_size + order->credit_step;
    memcpy(packet.text, text.data, order->text_size);
    if (run->earlier_broker)
        order->text_size =
            (size_t)snprintf(packet.text, MAX_ORDER_TEXT, "%.*s%c%.*s", MAX_NAME_BYTES, run->input,
                             '\0', MAX_NAME_BYTES, run->earlier_input);
    return attempt_set_credit(attempt, order->credit) &&
           attempt_send(attempt, &packet, sizeof *order + order->text_size,
                        run->body_size ? run->body : -1);
}

static bool adjust_credit(Attempt *attempt, size_t credit) {
    bool waits = credit > attempt->credit;
    return attempt_set_credit(attempt, credit) &&
           (!waits || attempt_send(attempt, &(Response){0}, sizeof(Response), -1));
}

/* Archives are the everyday way to send a model, and libarchive only copies bytes out of them. */
static bool note_library(Attempt *attempt, size_t index) {
    if (index >= MAX_LIBRARIES)
        return attempt_reject(attempt, "library");
    LibrarySet library = (LibrarySet)1 << index;
    attempt->tainted |= !(library & loader_set_of("archive"));
    attempt->lacks_library = !(attempt->worker->libraries & library);
    attempt->workers->libraries |= library;
    return !attempt->lacks_library;
}

static bool handle(Attempt *attempt, Message message) {
    switch (message.kind) {
    case MESSAGE_MEMORY:
        return adjust_credit(attempt, message.number);
    case MESSAGE_LIBRARY:
        return note_library(attempt, message.number);
    case MESSAGE_HAS:
    case MESSAGE_OPEN:
    case MESSAGE_LIST:
        return broker_respond(attempt, message);
    case MESSAGE_PICTURE:
    case MESSAGE_JSON:
    case MESSAGE_NAME:
    case MESSAGE_FILE:
        return results_take_output(attempt, message);
    case MESSAGE_DIFFERENCE:
        return results_take_difference(attempt, message);
    case MESSAGE_WARNING:
        return results_take_warning(attempt, message);
    default:
        return attempt_reject(attempt, "message");
    }
}

static bool converse(Attempt *attempt) {
    Message message;
    for (bool going = send_order(attempt);
         going && attempt_receive(attempt, &message, sizeof message);
         going = handle(attempt, message))
        if (message.kind == MESSAGE_END)
            return results_take_end(attempt, message);
    return false;
}

static void fail_crashed(Job *job, int status) {
    bool killed = WIFSIGNALED(status);
    job_fail(job, FAULT_CRASH, NOWHERE, "the process that worked on this %s (%s); %s",
             killed ? "was killed" : "ended early", killed ? strsignal(WTERMSIG(status)) : "exit",
             killed && WTERMSIG(status) == SIGKILL ? "the machine may be short of memory"
                                                   : "the input may be damaged");
}

static void end_attempt(Attempt *attempt, bool done) {
    Workers *workers = attempt->workers;
    int status = 0;
    attempt_book_time(attempt);
    workers_measure(workers, attempt->worker);
    if (done && !attempt->tainted && !workers->single_job)
        workers_put_back(workers, attempt->worker);
    else
        workers_discard(workers, attempt->worker, attempt->lost ? &status : NULL);
    job_refund(attempt->job, attempt->charged);
    if (attempt->lost)
        fail_crashed(attempt->job, status);
}

/* Each new attempt has one more library, so there is an end to them. */
static bool attempt_until_done(Workers *workers, Run *run) {
    while (job_continues(run->job)) {
        Worker *worker = workers_take(workers);
        if (!worker)
            return job_fail(run->job, FAULT_BUSY, NOWHERE,
                            "can't start a worker process (%s); try again shortly",
                            strerror(errno));
        Attempt attempt;
        run->pictures.count = run->documents.count = run->names.count = run->files.count = 0;
        run->job->warning_count = 0;
        attempt_begin(&attempt, workers, worker, run);
        bool done = converse(&attempt);
        end_attempt(&attempt, done);
        run->attempt = NULL;
        if (!attempt.lacks_library)
            return done;
    }
    return false;
}

bool run_in_worker(Workers *workers, Run *run) {
    workers->running++;
    bool done = attempt_until_done(workers, run);
    workers->running--;
    return done;
}
