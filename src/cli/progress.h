/* The bar that a terminal shows while a load takes long enough to notice. */
#ifndef RC_CLI_PROGRESS_H
#define RC_CLI_PROGRESS_H

#include "base/monitor.h"
#include "db/open.h"

typedef struct rc_bar {
    rc_progress progress;
    rc_monitor monitor;
    pthread_t painter;
    bool is_active;
} rc_bar;

/** Returns what a request's `progress` should be: NULL unless standard error is a terminal. */
rc_progress *rc_bar_start(rc_bar *bar);

/** Erases the bar. Nothing may be printed before this. */
void rc_bar_stop(rc_bar *bar);

/** rc_open, with a bar. */
rowcast_status rc_open_with_bar(const rc_request *request, rowcast_db **db,
                                rowcast_report **report);

#endif
