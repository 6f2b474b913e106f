#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/pool.h"
#include "worker/loader.h"

typedef struct {
    Job job;
    Budget budget;
} Fixture;

int job_setup(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        return -1;
    fixture->budget.limit = (size_t)2 << 30;
    job_begin(&fixture->job, &fixture->budget, pool_start(3), DEFAULT_LIMITS);
    fixture->job.load_library = loader_load;
    *state = fixture;
    return 0;
}

bool job_end_balanced(Job *job) {
    size_t leaked = job_charges_outstanding(job);
    job_end(job);
    return !leaked && job->budget->used == 0;
}

int job_teardown(void **state) {
    Fixture *fixture = *state;
    bool balanced = job_end_balanced(&fixture->job);
    pool_stop(fixture->job.pool);
    free(fixture);
    return balanced ? 0 : -1;
}

void job_restart(Job *job) {
    assert_true(job_end_balanced(job));
    job_begin(job, job->budget, job->pool, DEFAULT_LIMITS);
    job->load_library = loader_load;
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_problem(const Job *job, Fault fault, size_t problem_line, const char *words,
                   const char *file, int line) {
    const Problem *problem = &job->problem;
    if (problem->fault == fault && problem->line == problem_line && strstr(problem->detail, words))
        return;
    print_error("expected fault %d at line %zu with \"%s\", got fault %d at line %zu: %s\n", fault,
                problem_line, words, problem->fault, problem->line, problem->detail);
    _fail(file, line);
}

Bytes fuzz_seed(const char *target, const char *name) {
    static char data[1 << 14];
    char path[256];
    snprintf(path, sizeof path, "tests/fuzz/seeds/%s/%s", target, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    Bytes content = {data, fread(data, 1, sizeof data, file)};
    fclose(file);
    return content;
}

uint32_t random_next(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_next(seed) / 0x1p32;
}
