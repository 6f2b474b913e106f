/* One worker's attempt at a job: talking to it, and holding it to the budget all the while. A
 * function that returns false has failed the job, or has set `lost`. */
#pragma once

#include "supervisor/run.h"

typedef struct Attempt {
    Workers *workers;
    Worker *worker;
    Run *run;
    Job *job;

    size_t credit;  /* what the worker may hold by its own count, with the body */
    size_t charged; /* to the job on the worker's behalf, without the body */
    double start, cpu_at_start, next_look;

    bool ended;   /* the worker has sent MESSAGE_END */
    bool lost;    /* the worker has closed its socket */
    bool tainted; /* it has run a library that we don't trust */
    bool lacks_library;
} Attempt;

void attempt_begin(Attempt *attempt, Workers *workers, Worker *worker, Run *run);

/* `file` goes along, unless it is -1. */
bool attempt_send(Attempt *attempt, const void *data, size_t size, int file);
bool attempt_receive(Attempt *attempt, void *data, size_t size);

bool attempt_set_credit(Attempt *attempt, size_t credit);

/* Copies the progress and the time of each phase. What is unaccounted for goes to the last phase
 * that began, if the worker never reached its end. */
void attempt_book_time(const Attempt *attempt);

/* Fails the job, because the worker sent what no sound one would. */
bool attempt_reject(const Attempt *attempt, const char *what);
