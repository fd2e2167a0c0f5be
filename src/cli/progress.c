/* Drawing a load's progress on standard error, from a thread of its own. */
#include "cli/command.h"

#define NOTICEABLE (200 * RC_MILLISECOND)
#define FRAME (50 * RC_MILLISECOND)

static const char filled[] = "########################";

static void *paint(void *shared)
{
    rc_bar *bar = shared;
    bool is_drawn = false;
    double fraction = 0;
    pthread_mutex_lock(&bar->monitor.lock);
    for (uint64_t next = rc_os_now() + NOTICEABLE; bar->is_active;) {
        if (rc_monitor_wait(&bar->monitor, next))
            continue;
        double latest = rc_load_fraction(&bar->progress);
        fraction = RC_MAX(fraction, latest);
        int width = (int)strlen(filled);
        (void)fprintf(stderr, "\rloading [%-*.*s] %2d%%", width, (int)(fraction * width), filled,
                      (int)(fraction * 100));
        is_drawn = true;
        next = rc_os_now() + FRAME;
    }
    pthread_mutex_unlock(&bar->monitor.lock);
    if (is_drawn)
        (void)fputs("\r\033[K", stderr);
    return NULL;
}

void rc_call_start_bar(rc_call *call)
{
    rc_bar *bar = &call->bar;
    if (!rc_takes_escapes(stderr))
        return;
    *bar = (rc_bar){.is_active = true};
    call->request.progress = &bar->progress;
    rc_monitor_init(&bar->monitor);
    if (pthread_create(&bar->painter, NULL, paint, bar) == 0)
        return;
    bar->is_active = false;
    rc_monitor_free(&bar->monitor);
}

void rc_call_stop_bar(rc_call *call)
{
    rc_bar *bar = &call->bar;
    if (!bar->is_active)
        return;
    pthread_mutex_lock(&bar->monitor.lock);
    bar->is_active = false;
    pthread_cond_signal(&bar->monitor.changed);
    pthread_mutex_unlock(&bar->monitor.lock);
    pthread_join(bar->painter, NULL);
    rc_monitor_free(&bar->monitor);
}
