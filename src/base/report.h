/* Collecting faults: the first 100 errors and warnings in source order, and a count of all. */
#ifndef RC_BASE_REPORT_H
#define RC_BASE_REPORT_H

#include <stdarg.h>

#include "base/text.h"

#define RC_REPORT_LIMIT 100

typedef struct rc_position {
    uint32_t line;
    uint32_t column;
} rc_position;

typedef struct rc_place {
    const char *file;
    const char *sheet;
    uint32_t line;
    uint32_t column;
    uint64_t rank; /**< Orders the files and sheets of a load. */
} rc_place;

/** A diagnostic but for its message. Its strings are copied. */
typedef struct rc_fault {
    rowcast_severity severity;
    rowcast_code code;
    rc_place place;
    const char *table;
    const char *key;
    const char *field;
} rc_fault;

/** A kept diagnostic: one block, with its strings behind it. */
typedef struct rc_diagnostic {
    rowcast_diagnostic shown;
    uint64_t rank;
    rc_position record; /**< For a fault found after reading: where its record starts. */
} rc_diagnostic;

/** Start from `{.heap = heap}`, and end with rc_report_clear or rc_report_deliver. */
struct rowcast_report {
    rc_heap *heap;
    rc_diagnostic **items;
    size_t count;
    size_t kept[2];        /**< By severity. */
    size_t totals[2];      /**< By severity. */
    rowcast_status status; /**< The gravest so far. Running out of memory shows only here. */
};

/** Returns the diagnostic if it was kept. A later call may free it. */
rc_diagnostic *rc_report_vadd(rowcast_report *report, const rc_fault *fault, const char *format,
                              va_list arguments) RC_PRINTF(3, 0);
rc_diagnostic *rc_report_add(rowcast_report *report, const rc_fault *fault, const char *format, ...)
    RC_PRINTF(3, 4);

/** An error that concerns no record. `place` may be NULL. Returns false. */
bool rc_report_error(rowcast_report *report, rowcast_code code, const rc_place *place,
                     const char *format, ...) RC_PRINTF(4, 5);

/** Whether more faults of this severity will mostly be only counted, and need no suggestion. */
static inline bool rc_report_is_full(const rowcast_report *report, rowcast_severity severity)
{
    return report->kept[severity] == RC_REPORT_LIMIT;
}

/** Notes a failure with no message, such as ROWCAST_ERROR_MEMORY. Returns false. */
bool rc_report_fail(rowcast_report *report, rowcast_status status);

/** The fault that a kept diagnostic was made from. */
rc_fault rc_diagnostic_fault(const rc_diagnostic *diagnostic);

/** Adds copies of all that `other` holds, with its counts and status. */
void rc_report_merge(rowcast_report *report, const rowcast_report *other);

/** May change the `fault` that `diagnostic` is copied with. False leaves it out. */
typedef bool rc_rewrite_fn(void *context, const rc_diagnostic *diagnostic, rc_fault *fault);

/** rc_report_merge, with each diagnostic passed through `rewrite`. */
void rc_report_rewrite(rowcast_report *report, const rowcast_report *other, rc_rewrite_fn *rewrite,
                       void *context);

/** Restores source order after places were changed. */
void rc_report_sort(rowcast_report *report);

/** Turns the warnings into errors. */
void rc_report_harden(rowcast_report *report);

void rc_report_clear(rowcast_report *report);

/** Ends a public call: moves the report to `*out`, unless that is NULL, and returns its status. */
rowcast_status rc_report_deliver(rowcast_report *report, rowcast_report **out);

/** `items.tsv:14:4` or `items.xlsx:Weapons!C14`, with as much as is known. */
void rc_place_write(rc_buffer *into, const rc_place *place);

/** rowcast_report_print, with a terminal's colours if asked. */
void rc_report_print(const rowcast_report *report, FILE *stream, bool colour);

#endif
