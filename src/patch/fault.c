/* Telling a patch's own fault from its echo in a duplicate. */
#include "patch/fault.h"

#include "table/index.h"

static bool is_echo(const rc_spot *spot)
{
    const rc_table *table = spot->draft->table;
    const void *record = rc_draft_frame(spot->draft, spot->row).data;
    return spot->giver->segment->job->layer && spot->draft->plan->info->key.field_count &&
           spot->row < table->view.count && rc_index_find_like(table, record) != record;
}

void rc_patch_report(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                     rowcast_code code, const char *format, ...)
{
    if (is_echo(spot))
        return;
    va_list arguments;
    va_start(arguments, format);
    rc_spot_vreport(spot, (rc_fault){.severity = severity, .code = code}, report, format,
                    arguments);
    va_end(arguments);
}
