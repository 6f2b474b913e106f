/* The job's own thread always works on its loop, and helpers join it. */
#include "base/pool.h"

#include <sched.h>
#include <stdlib.h>

static const double LINGER_SECONDS = 300e-6;

typedef struct {
    Job *job;
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_size_t helpers; /* those that have joined it */
} Loop;

typedef struct {
    Pool *pool;
    pthread_t thread;
} Helper;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work_came, helper_left;
    Loop *loop;
    atomic_size_t offers;
    bool stopping;
    size_t threads;
    const atomic_size_t *share;
    size_t helper_count;
    Helper helpers[];
};

static size_t threads_allowed(const Pool *pool) {
    size_t share = pool->share ? *pool->share : pool->threads;
    return share < 1 ? 1 : share < pool->threads ? share : pool->threads;
}

/* A job's loops come in quick succession, and waking a sleeper takes longer than most gaps. So a
 * thread first stays awake for a moment, giving way to anyone else, until the counter changes. */
static void linger(const atomic_size_t *counter, size_t value) {
    double end = clock_seconds() + LINGER_SECONDS;
    while (*counter == value && clock_seconds() < end)
        sched_yield();
}

/* False when the loop has no more tasks to start. */
static bool run_next_task(Loop *loop, size_t worker) {
    size_t index = atomic_fetch_add_explicit(&loop->next, 1, memory_order_relaxed);
    if (index >= loop->count || !job_continues(loop->job))
        return false;
    loop->task(loop->context, index, worker);
    return true;
}

/* Called, and returns, with the lock held. */
static void help_with(Pool *pool, Loop *loop, size_t worker) {
    loop->helpers++;
    pthread_mutex_unlock(&pool->lock);
    while (worker < threads_allowed(pool) && run_next_task(loop, worker)) {
    }
    pthread_mutex_lock(&pool->lock);
    if (--loop->helpers == 0)
        pthread_cond_signal(&pool->helper_left);
}

/* Called, and returns, with the lock held. */
static void await_offer(Pool *pool, size_t offers_seen, size_t worker) {
    if (worker < threads_allowed(pool)) {
        pthread_mutex_unlock(&pool->lock);
        linger(&pool->offers, offers_seen);
        pthread_mutex_lock(&pool->lock);
    }
    while (pool->offers == offers_seen && !pool->stopping)
        pthread_cond_wait(&pool->work_came, &pool->lock);
}

static void *run_helper(void *argument) {
    Helper *helper = argument;
    Pool *pool = helper->pool;
    size_t worker = 1 + (size_t)(helper - pool->helpers);
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        size_t offers = pool->offers;
        if (pool->loop)
            help_with(pool, pool->loop, worker);
        await_offer(pool, offers, worker);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* A new thread may queue behind its maker for a whole scheduler tick, which is much of a short
 * command's life. Barring it from this CPU for an instant moves it to another. */
static void send_elsewhere(pthread_t thread) {
    cpu_set_t allowed, others;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR(here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

static void start_helpers(Pool *pool, size_t threads) {
    for (; pool->helper_count + 1 < threads; pool->helper_count++) {
        Helper *helper = &pool->helpers[pool->helper_count];
        helper->pool = pool;
        if (pthread_create(&helper->thread, NULL, run_helper, helper) != 0)
            return;
        send_elsewhere(helper->thread);
    }
}

Pool *pool_start_shared(size_t threads, const atomic_size_t *share) {
    Pool *pool = calloc(1, sizeof *pool + threads * sizeof(Helper));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_came, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pool->threads = threads;
    pool->share = share;
    start_helpers(pool, threads_allowed(pool));
    return pool;
}

Pool *pool_start(size_t threads) {
    return pool_start_shared(threads, NULL);
}

void pool_stop(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_came);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_came);
    pthread_cond_destroy(&pool->helper_left);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t job_workers(const Job *job) {
    return job->pool ? job->pool->threads : 1;
}

static void offer(Pool *pool, Loop *loop, size_t threads) {
    pthread_mutex_lock(&pool->lock);
    pool->loop = loop;
    pool->offers++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_came);
    start_helpers(pool, threads);
}

/* Returns once the helpers have left the loop. */
static void withdraw(Pool *pool, const Loop *loop) {
    size_t helpers = loop->helpers;
    if (helpers > 0)
        linger(&loop->helpers, helpers);
    pthread_mutex_lock(&pool->lock);
    pool->loop = NULL;
    while (loop->helpers > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

bool job_parallel(Job *job, size_t count, Task *task, void *context) {
    Loop loop = {.job = job, .task = task, .context = context, .count = count};
    Pool *pool = count > 1 ? job->pool : NULL;
    size_t threads = 1;
    bool offered = false;
    do {
        size_t allowed = pool ? threads_allowed(pool) : 1;
        if (allowed > threads) {
            offer(pool, &loop, allowed);
            offered = true;
        }
        threads = allowed;
    } while (run_next_task(&loop, 0));
    if (offered)
        withdraw(pool, &loop);
    return job_continues(job);
}

typedef struct {
    size_t count, run;
    RangeTask *task;
    void *context;
} Ranges;

static void run_range(void *context, size_t index, size_t worker) {
    (void)worker;
    const Ranges *ranges = context;
    size_t begin = index * ranges->run, left = ranges->count - begin;
    ranges->task(ranges->context, begin, begin + (left < ranges->run ? left : ranges->run));
}

bool job_parallel_ranges(Job *job, size_t count, size_t run, RangeTask *task, void *context) {
    Ranges ranges = {count, run, task, context};
    return job_parallel(job, (count + run - 1) / run, run_range, &ranges);
}
