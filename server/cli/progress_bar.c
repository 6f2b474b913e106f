#include "cli/progress_bar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, FRAMES_A_SECOND = 10, CELLS = 30 };

static void draw(ProgressBar *bar) {
    Tally tally = bar->count(bar->context);
    double share = ((double)tally.done + tally.under_way) / (double)tally.total;
    char cells[CELLS + 1] = "", line[128];
    for (int i = 0; i < CELLS; i++)
        cells[i] = i + 1 <= share * CELLS ? '#' : '-';
    int length = snprintf(line, sizeof line, "%3d%% [%s]", (int)(100 * share), cells);
    if (tally.total > 1)
        length +=
            snprintf(line + length, sizeof line - length, " %zu/%zu", tally.done, tally.total);
    /* A line that wraps can't be redrawn. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col && length >= window.ws_col)
        length = window.ws_col - 1;
    fprintf(stderr, "\r%.*s\033[K", length, line);
    fflush(stderr);
    bar->visible = true;
}

static void *animate(void *argument) {
    ProgressBar *bar = argument;
    pthread_mutex_lock(&bar->lock);
    while (!bar->stopping) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += NANOSECONDS / FRAMES_A_SECOND;
        next.tv_sec += next.tv_nsec / NANOSECONDS;
        next.tv_nsec %= NANOSECONDS;
        if (pthread_cond_timedwait(&bar->stop, &bar->lock, &next) != 0)
            draw(bar);
    }
    progress_bar_hide(bar);
    pthread_mutex_unlock(&bar->lock);
    return NULL;
}

void progress_bar_begin(ProgressBar *bar, Tally (*count)(void *context), void *context) {
    *bar = (ProgressBar){.lock = PTHREAD_MUTEX_INITIALIZER,
                         .count = count,
                         .context = context,
                         .stop = PTHREAD_COND_INITIALIZER};
    const char *terminal = getenv("TERM");
    bar->running = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0) &&
                   pthread_create(&bar->thread, NULL, animate, bar) == 0;
}

void progress_bar_end(ProgressBar *bar) {
    pthread_mutex_lock(&bar->lock);
    bar->stopping = true;
    pthread_cond_signal(&bar->stop);
    pthread_mutex_unlock(&bar->lock);
    if (bar->running)
        pthread_join(bar->thread, NULL);
}

void progress_bar_hide(ProgressBar *bar) {
    if (bar->visible) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    bar->visible = false;
}
