/* Reporting a fault in a record, under its table's name, its key and its field's path. */
#ifndef RC_RECORD_FAULT_H
#define RC_RECORD_FAULT_H

#include "record/shape.h"

/** What a fault is in. Each member may be NULL, but a record needs its table, a slot its frame. */
typedef struct rc_subject {
    const rowcast_table_info *table;
    const void *record;
    const rc_frame *frame;
    const rc_slot *slot;
} rc_subject;

/**
 * rc_report_add, with the fault's `table`, `key` and `field` taken from the subject. Where that has
 * none, the fault's own stays. Running out of memory shows in the report.
 */
rc_diagnostic *rc_report_in(rowcast_report *report, rc_subject subject, rc_fault fault,
                            const char *format, ...) RC_PRINTF(4, 5) RC_COLD;
rc_diagnostic *rc_report_vin(rowcast_report *report, rc_subject subject, rc_fault fault,
                             const char *format, va_list arguments) RC_PRINTF(4, 0);

/** rc_quote of the fields of `record` that `index` spans. It allocates nothing. */
rc_phrase rc_quote_key(const rowcast_type *type, const rowcast_index_info *index,
                       const void *record);

#endif
