/* A progress bar on standard error, if that is a terminal. Work that ends at once shows none. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t done, total; /* inputs */
    double under_way;   /* the finished shares of those begun */
} Tally;

typedef struct {
    pthread_mutex_t lock;
    Tally (*count)(void *context); /* called with the lock held */
    void *context;
    pthread_cond_t stop;
    pthread_t thread;
    bool running, stopping, visible;
} ProgressBar;

void progress_bar_begin(ProgressBar *bar, Tally (*count)(void *context), void *context);
void progress_bar_end(ProgressBar *bar);

/* Clears the line for a message. Call it with the lock held. */
void progress_bar_hide(ProgressBar *bar);
