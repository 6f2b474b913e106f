/* What every unit test needs: cmocka, a job to work in, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"

/* A test whose *state is a fresh Job with a pool of three workers. It fails if memory leaks. */
#define JOB_TEST(test) cmocka_unit_test_setup_teardown(test, job_setup, job_teardown)

int job_setup(void **state);
int job_teardown(void **state);

/* Ends the job. False if a library's memory was never given back: the job's own blocks are its to
 * free at the end, but what a library holds is lost then. */
bool job_end_balanced(Job *job);

/* Ends the job and begins it anew, with the same budget and pool. */
void job_restart(Job *job);

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

/* The job failed with this fault, at this line, and its detail holds these words. */
#define assert_problem(job, fault, line, words)                                                    \
    check_problem(job, fault, line, words, __FILE__, __LINE__)
void check_problem(const Job *job, Fault fault, size_t problem_line, const char *words,
                   const char *file, int line);

/* The job failed at this line, because of this limit. */
#define assert_limit(job, wanted, line)                                                            \
    (assert_problem(job, (wanted) == LIMIT_MEMORY ? FAULT_MEMORY : FAULT_LIMIT, line, ""),         \
     assert_int_equal(((Job *)(job))->problem.limit, wanted))

static inline Bytes text_bytes(const char *text) {
    return (Bytes){text, strlen(text)};
}

/* A file from tests/fuzz/seeds/, in a buffer that the next call reuses. */
Bytes fuzz_seed(const char *target, const char *name);

uint32_t random_next(uint64_t *seed);
double random_between(uint64_t *seed, double low, double high);
