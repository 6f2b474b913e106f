/* The budget, the pool and the affine maps that everything else stands on. */
#include <unistd.h>

#include "unit.h"

#include "base/pool.h"
#include "base/vector.h"

static void memory_is_counted_until_it_is_freed(void **state) {
    Job *job = *state;
    char *block = job_alloc(job, 1000, 1);
    assert_int_equal((uintptr_t)block % 64, 0);
    size_t held = job->budget->used;
    assert_in_range(held, 1000, 1100);
    block[999] = 'x';
    block = job_realloc(job, block, 5000, 1);
    assert_int_equal(block[999], 'x');
    assert_int_equal(job->budget->used, held + 4000);
    job_free(job, block);
    assert_int_equal(job->budget->used, 0);
}

static void too_much_for_anyone_differs_from_too_much_for_now(void **state) {
    Job *job = *state, other;
    assert_null(job_alloc(job, SIZE_MAX / 2, 4));
    assert_limit(job, LIMIT_MEMORY, 0);
    job_restart(job);
    job_begin(&other, job->budget, NULL, DEFAULT_LIMITS);
    assert_true(job_charge(&other, job->budget->limit - 10));
    assert_null(job_alloc(job, 100, 1));
    assert_problem(job, FAULT_BUSY, 0, "try again");
    job_end(&other);
}

enum { ITEMS = 10000 };

typedef struct {
    Job *job;
    atomic_int runs[ITEMS];
    size_t failing;
} Tally;

static void count_runs(void *context, size_t begin, size_t end) {
    Tally *tally = context;
    for (size_t i = begin; i < end; i++)
        if (++tally->runs[i] && i == tally->failing)
            job_fail(tally->job, FAULT_CONTENT, NOWHERE, "item %zu", i);
}

static void a_loop_runs_each_item_once(void **state) {
    Tally tally = {.job = *state, .failing = SIZE_MAX};
    assert_true(job_parallel_ranges(*state, ITEMS, 7, count_runs, &tally));
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(tally.runs[i], 1);
}

static void a_failed_task_ends_its_loop(void **state) {
    Job *job = *state, alone;
    job_begin(&alone, job->budget, NULL, DEFAULT_LIMITS);
    Tally tally = {.job = &alone, .failing = 5};
    assert_false(job_parallel_ranges(&alone, ITEMS, 1, count_runs, &tally));
    assert_problem(&alone, FAULT_CONTENT, 0, "item 5");
    assert_int_equal(tally.runs[6], 0);
    job_end(&alone);
}

typedef struct {
    atomic_size_t share, helped;
    size_t widens_at;
} Sharing;

static void note_helper(void *context, size_t index, size_t worker) {
    Sharing *sharing = context;
    sharing->helped += worker > 0;
    if (index == sharing->widens_at)
        sharing->share = 3;
    while (index > sharing->widens_at && !sharing->helped)
        usleep(100);
}

static void helpers_work_only_within_the_share(void **state) {
    Job *job = *state, own;
    Sharing sharing = {.share = 1, .widens_at = SIZE_MAX};
    job_begin(&own, job->budget, pool_start_shared(3, &sharing.share), DEFAULT_LIMITS);
    assert_true(job_parallel(&own, ITEMS, note_helper, &sharing));
    assert_int_equal(sharing.helped, 0);
    sharing.widens_at = 5;
    assert_true(job_parallel(&own, ITEMS, note_helper, &sharing));
    assert_true(sharing.helped > 0);
    sharing = (Sharing){.share = 1, .widens_at = SIZE_MAX};
    assert_true(job_parallel(&own, ITEMS, note_helper, &sharing));
    assert_int_equal(sharing.helped, 0);
    pool_stop(own.pool);
    job_end(&own);
}

static void rotations_are_counter_clockwise_and_inverses_undo(void **state) {
    (void)state;
    Affine quarter = affine_rotation(90, vec3(0, 0, 2)),
           third = affine_rotation(120, vec3(1, 1, 1));
    assert_near(vec3_length(vec3_sub(affine_point(&quarter, vec3(1, 0, 0)), vec3(0, 1, 0))), 0, 0);
    assert_near(vec3_length(vec3_sub(affine_point(&third, vec3(0, 1, 0)), vec3(0, 0, 1))), 0,
                1e-15);
    Affine scaling = affine_scaling(vec3(2, -3, 0.5)), moving = affine_translation(vec3(4, 5, 6));
    Affine turned = affine_compose(&third, &scaling), map = affine_compose(&moving, &turned);
    Affine inverse = affine_inverse(&map);
    Vec3 point = vec3(1, 2, 4), there = affine_point(&map, point);
    assert_near(vec3_length(vec3_sub(there, vec3(6, 7, 0))), 0, 1e-14);
    assert_near(vec3_length(vec3_sub(affine_point(&inverse, there), point)), 0, 1e-14);
}

static void the_leak_check_finds_a_charge_that_was_kept(void **state) {
    Job *job = *state, leaking;
    job_begin(&leaking, job->budget, NULL, DEFAULT_LIMITS);
    assert_true(job_realloc(&leaking, job_alloc(&leaking, 3, 5), 7, 11) &&
                job_charge(&leaking, 13));
    assert_int_equal(job_charges_outstanding(&leaking), 13);
    assert_false(job_end_balanced(&leaking));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_leak_check_finds_a_charge_that_was_kept),
        JOB_TEST(memory_is_counted_until_it_is_freed),
        JOB_TEST(too_much_for_anyone_differs_from_too_much_for_now),
        JOB_TEST(a_loop_runs_each_item_once),
        JOB_TEST(a_failed_task_ends_its_loop),
        JOB_TEST(helpers_work_only_within_the_share),
        cmocka_unit_test(rotations_are_counter_clockwise_and_inverses_undo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
