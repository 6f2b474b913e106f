/* A job's own thread always works on its loop, so no job waits behind another's tasks. Helpers
 * take one task at a time from each loop in turn, and stand back when there are as many loops as
 * workers. */
#include "base/pool.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/queue.h>

static const double LINGER_SECONDS = 300e-6;

struct Loop {
    TAILQ_ENTRY(Loop) link;
    Job *job;
    pthread_t owner; /* the job's own thread */
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_size_t helpers; /* those inside one of its tasks */
};

typedef struct {
    Pool *pool;
    pthread_t thread;
} Helper;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work_came, helper_left;
    TAILQ_HEAD(, Loop) loops;
    size_t workers, busy;
    atomic_size_t loop_count, offers;
    bool stopping;
    size_t helper_count;
    Helper helpers[];
};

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

/* Moves the first loop with tasks left to the back of the line. */
static Loop *take_turn(Pool *pool) {
    if (pool->busy >= pool->workers)
        return NULL;
    for (Loop *loop = TAILQ_FIRST(&pool->loops); loop; loop = TAILQ_NEXT(loop, link)) {
        if (loop->next < loop->count && !loop->job->failed && !loop->job->paused) {
            TAILQ_REMOVE(&pool->loops, loop, link);
            TAILQ_INSERT_TAIL(&pool->loops, loop, link);
            return loop;
        }
    }
    return NULL;
}

/* Called, and returns, with the lock held. */
static void help_with(Pool *pool, Loop *loop, size_t worker) {
    loop->helpers++;
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    while (run_next_task(loop, worker) && pool->loop_count == 1 && !loop->job->paused) {
    }
    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    if (--loop->helpers == 0)
        pthread_cond_broadcast(&pool->helper_left);
}

/* Called, and returns, with the lock held. */
static void await_work(Pool *pool) {
    size_t offers = pool->offers;
    if (pool->busy < pool->workers) {
        pthread_mutex_unlock(&pool->lock);
        linger(&pool->offers, offers);
        pthread_mutex_lock(&pool->lock);
    }
    if (pool->offers == offers && !pool->stopping)
        pthread_cond_wait(&pool->work_came, &pool->lock);
}

static void *run_helper(void *argument) {
    Helper *helper = argument;
    Pool *pool = helper->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        Loop *loop = take_turn(pool);
        if (loop)
            help_with(pool, loop, 1 + (size_t)(helper - pool->helpers));
        else
            await_work(pool);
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

Pool *pool_start(size_t workers) {
    Pool *pool = calloc(1, sizeof *pool + workers * sizeof(Helper));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_came, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    TAILQ_INIT(&pool->loops);
    pool->workers = workers;
    for (; pool->helper_count + 1 < workers; pool->helper_count++) {
        Helper *helper = &pool->helpers[pool->helper_count];
        helper->pool = pool;
        if (pthread_create(&helper->thread, NULL, run_helper, helper) != 0) {
            pool_stop(pool);
            return NULL;
        }
        send_elsewhere(helper->thread);
    }
    return pool;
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
    return job->pool ? job->pool->workers : 1;
}

static void offer(Pool *pool, Loop *loop) {
    pthread_mutex_lock(&pool->lock);
    TAILQ_INSERT_HEAD(&pool->loops, loop, link);
    pool->loop_count++;
    pool->offers++;
    pool->busy++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_came);
}

static void withdraw(Pool *pool, Loop *loop) {
    pthread_mutex_lock(&pool->lock);
    TAILQ_REMOVE(&pool->loops, loop, link);
    pool->busy--;
    if (--pool->loop_count > 0) {
        pool->offers++;
        pthread_cond_signal(&pool->work_came);
    }
    pthread_mutex_unlock(&pool->lock);
}

static void await_helpers(Pool *pool, const Loop *loop) {
    size_t helpers = loop->helpers;
    if (helpers > 0)
        linger(&loop->helpers, helpers);
    pthread_mutex_lock(&pool->lock);
    while (loop->helpers > 0)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

bool job_parallel(Job *job, size_t count, Task *task, void *context) {
    Loop loop = {
        .job = job, .owner = pthread_self(), .task = task, .context = context, .count = count};
    bool shared = count > 1 && job_workers(job) > 1;
    if (shared) {
        job->shared_loop = &loop;
        offer(job->pool, &loop);
    }
    while (run_next_task(&loop, 0)) {
    }
    if (shared) {
        withdraw(job->pool, &loop);
        await_helpers(job->pool, &loop);
        job->shared_loop = NULL;
    }
    return job_continues(job);
}

/* A helper never waits: it ends its task, and takes no other from a paused job. */
void job_sit_out_pause(Job *job) {
    Loop *loop = job->shared_loop;
    if (loop && !pthread_equal(loop->owner, pthread_self()))
        return;
    if (loop)
        withdraw(job->pool, loop);
    double start = clock_seconds();
    pthread_mutex_lock(&job->lock);
    while (job->paused)
        pthread_cond_wait(&job->resumed, &job->lock);
    pthread_mutex_unlock(&job->lock);
    job->seconds_paused += clock_seconds() - start;
    if (loop)
        offer(job->pool, loop);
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
