/* Collecting faults in source order, and printing them. */
#include "base/report.h"

static rowcast_status status_of(rowcast_code code)
{
    switch (code) {
    case ROWCAST_CODE_SOURCE: return ROWCAST_ERROR_IO;
    case ROWCAST_CODE_SCHEMA: return ROWCAST_ERROR_SCHEMA;
    case ROWCAST_CODE_UNSUPPORTED: return ROWCAST_ERROR_UNSUPPORTED;
    case ROWCAST_CODE_CALL: return ROWCAST_ERROR_ARGUMENT;
    default: return ROWCAST_ERROR_DATA;
    }
}

bool rc_report_fail(rowcast_report *report, rowcast_status status)
{
    report->status = RC_MAX(report->status, status);
    return false;
}

static bool comes_before(const rc_place *place, const rc_diagnostic *other)
{
    if (place->rank != other->rank)
        return place->rank < other->rank;
    if (place->line != other->shown.line)
        return place->line < other->shown.line;
    return place->column < other->shown.column;
}

/** Frees the last diagnostic of this severity, if `place` comes before it. */
static bool displace(rowcast_report *report, rowcast_severity severity, const rc_place *place)
{
    size_t last = report->count - 1;
    while (report->items[last]->shown.severity != severity)
        last--;
    if (!comes_before(place, report->items[last]))
        return false;
    rc_release(report->heap, report->items[last]);
    report->count--;
    report->kept[severity]--;
    for (size_t i = last; i < report->count; i++)
        report->items[i] = report->items[i + 1];
    return true;
}

/** Moves the diagnostic at `index` forward to its place among those before it. */
static void settle(rowcast_report *report, size_t index)
{
    rc_diagnostic *diagnostic = report->items[index];
    rc_place place = rc_diagnostic_fault(diagnostic).place;
    for (; index > 0 && comes_before(&place, report->items[index - 1]); index--)
        report->items[index] = report->items[index - 1];
    report->items[index] = diagnostic;
}

static rc_diagnostic *new_diagnostic(rc_heap *heap, const rc_fault *fault, const char *message)
{
    const char *texts[] = {fault->place.file, fault->place.sheet, fault->table,
                           fault->key,        fault->field,       message};
    size_t size = sizeof(rc_diagnostic);
    for (size_t i = 0; i < RC_COUNT(texts); i++)
        size += texts[i] ? strlen(texts[i]) + 1 : 0;
    rc_diagnostic *diagnostic = rc_allocate(heap, size);
    if (!diagnostic)
        return NULL;
    char *next = (char *)(diagnostic + 1);
    for (size_t i = 0; i < RC_COUNT(texts); i++) {
        if (texts[i]) {
            size = strlen(texts[i]) + 1;
            texts[i] = memcpy(next, texts[i], size);
            next += size;
        }
    }
    *diagnostic = (rc_diagnostic){
        .shown = {fault->severity, fault->code, texts[0], texts[1], fault->place.line,
                  fault->place.column, texts[2], texts[3], texts[4], texts[5]},
        .rank = fault->place.rank,
    };
    return diagnostic;
}

/** Counts a fault, and says whether it is among the first of its severity. */
static bool admit(rowcast_report *report, const rc_fault *fault)
{
    report->totals[fault->severity]++;
    if (fault->severity == ROWCAST_ERROR)
        rc_report_fail(report, status_of(fault->code));
    return report->kept[fault->severity] < RC_REPORT_LIMIT ||
           displace(report, fault->severity, &fault->place);
}

static rc_diagnostic *keep(rowcast_report *report, const rc_fault *fault, const char *message)
{
    if (!report->items)
        report->items = rc_allocate(report->heap, sizeof(rc_diagnostic * [2 * RC_REPORT_LIMIT]));
    rc_diagnostic *diagnostic =
        report->items && message ? new_diagnostic(report->heap, fault, message) : NULL;
    if (!diagnostic) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    report->kept[fault->severity]++;
    report->items[report->count++] = diagnostic;
    settle(report, report->count - 1);
    return diagnostic;
}

rc_diagnostic *rc_report_vadd(rowcast_report *report, const rc_fault *fault, const char *format,
                              va_list arguments)
{
    if (!admit(report, fault))
        return NULL;
    rc_buffer message = {.heap = report->heap};
    bool written = rc_buffer_vprintf(&message, format, arguments);
    rc_diagnostic *diagnostic = keep(report, fault, written ? message.data : NULL);
    rc_buffer_free(&message);
    return diagnostic;
}

rc_diagnostic *rc_report_add(rowcast_report *report, const rc_fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rc_diagnostic *diagnostic = rc_report_vadd(report, fault, format, arguments);
    va_end(arguments);
    return diagnostic;
}

bool rc_report_error(rowcast_report *report, rowcast_code code, const rc_place *place,
                     const char *format, ...)
{
    rc_fault fault = {.severity = ROWCAST_ERROR, .code = code};
    if (place)
        fault.place = *place;
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(report, &fault, format, arguments);
    va_end(arguments);
    return false;
}

rc_fault rc_diagnostic_fault(const rc_diagnostic *diagnostic)
{
    const rowcast_diagnostic *shown = &diagnostic->shown;
    rc_place place = {shown->file, shown->sheet, shown->line, shown->column, diagnostic->rank};
    return (rc_fault){shown->severity, shown->code, place, shown->table, shown->key, shown->field};
}

void rc_report_rewrite(rowcast_report *report, const rowcast_report *other, rc_rewrite_fn *rewrite,
                       void *context)
{
    for (size_t i = 0; i < other->count; i++) {
        rc_fault fault = rc_diagnostic_fault(other->items[i]);
        if (rewrite && !rewrite(context, other->items[i], &fault))
            continue;
        rc_diagnostic *copy =
            admit(report, &fault) ? keep(report, &fault, other->items[i]->shown.message) : NULL;
        if (copy)
            copy->record = other->items[i]->record;
    }
    for (size_t severity = 0; severity < RC_COUNT(report->totals); severity++)
        report->totals[severity] += other->totals[severity] - other->kept[severity];
    rc_report_fail(report, other->status);
}

void rc_report_merge(rowcast_report *report, const rowcast_report *other)
{
    rc_report_rewrite(report, other, NULL, NULL);
}

void rc_report_sort(rowcast_report *report)
{
    for (size_t i = 1; i < report->count; i++)
        settle(report, i);
}

void rc_report_harden(rowcast_report *report)
{
    if (!report->totals[ROWCAST_WARNING])
        return;
    for (size_t i = 0; i < report->count; i++)
        report->items[i]->shown.severity = ROWCAST_ERROR;
    while (report->count > RC_REPORT_LIMIT)
        rc_release(report->heap, report->items[--report->count]);
    report->totals[ROWCAST_ERROR] += report->totals[ROWCAST_WARNING];
    report->kept[ROWCAST_ERROR] = report->count;
    report->totals[ROWCAST_WARNING] = report->kept[ROWCAST_WARNING] = 0;
    rc_report_fail(report, ROWCAST_ERROR_DATA);
}

void rc_report_clear(rowcast_report *report)
{
    for (size_t i = 0; i < report->count; i++)
        rc_release(report->heap, report->items[i]);
    rc_release(report->heap, report->items);
    *report = (rowcast_report){.heap = report->heap};
}

rowcast_status rc_report_deliver(rowcast_report *report, rowcast_report **out)
{
    rowcast_status status = report->status;
    bool wanted = out && (report->count || status != ROWCAST_OK);
    rowcast_report *delivered = wanted ? rc_allocate(report->heap, sizeof *report) : NULL;
    if (delivered) {
        *delivered = *report;
        *report = (rowcast_report){.heap = rc_heap_retain(report->heap)};
    } else {
        rc_report_clear(report);
    }
    if (out)
        *out = delivered;
    return status;
}

size_t rowcast_report_count(const rowcast_report *report)
{
    return report ? report->count : 0;
}

const rowcast_diagnostic *rowcast_report_at(const rowcast_report *report, size_t index)
{
    return index < rowcast_report_count(report) ? &report->items[index]->shown : NULL;
}

size_t rowcast_report_total(const rowcast_report *report, rowcast_severity severity)
{
    return report ? report->totals[severity == ROWCAST_ERROR] : 0;
}

void rowcast_report_free(rowcast_report *report)
{
    if (!report)
        return;
    rc_heap *heap = report->heap;
    rc_report_clear(report);
    rc_release(heap, report);
    rc_heap_drop(heap);
}
