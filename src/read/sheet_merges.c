/* Ranges of merged cells: reading them, finding them ahead of the rows, and spreading values. */
#include "read/sheet_merges.h"

#include <stdlib.h>

#include "read/workbook_parts.h"

/* Ranges ------------------------------------------------------------------------------------- */

static bool read_corner(rc_text text, uint32_t *row, uint32_t *column)
{
    *column = rc_take_column(&text);
    *row = rc_read_index(text);
    return *column != 0 && *row != 0 && *row != UINT32_MAX;
}

bool rc_merges_add(rc_buffer *merges, rc_text text)
{
    const char *colon = memchr(text.data, ':', text.length);
    rc_text first = {text.data, colon ? (size_t)(colon - text.data) : text.length};
    rc_text last = colon ? rc_text_after(text, first.length + 1) : first;
    rc_range given;
    if (!read_corner(first, &given.top, &given.left) ||
        !read_corner(last, &given.bottom, &given.right))
        return false;
    rc_range range = {RC_MIN(given.top, given.bottom), RC_MIN(given.left, given.right),
                      RC_MAX(given.top, given.bottom), RC_MAX(given.left, given.right)};
    if (range.top != range.bottom || range.left != range.right)
        rc_buffer_append(merges, &range, sizeof range);
    return true;
}

static int compare_ranges(const void *left, const void *right)
{
    const rc_range *a = left;
    const rc_range *b = right;
    if (a->top != b->top)
        return a->top < b->top ? -1 : 1;
    if (a->left != b->left)
        return a->left < b->left ? -1 : 1;
    return memcmp(a, b, sizeof *a);
}

void rc_merges_sort(rc_buffer *merges)
{
    rc_range *ranges = (rc_range *)merges->data;
    size_t count = merges->size / sizeof *ranges;
    if (count == 0)
        return;
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (compare_ranges(&ranges[i], &ranges[kept - 1]) != 0)
            ranges[kept++] = ranges[i];
    }
    merges->size = kept * sizeof *ranges;
}

uint32_t rc_merges_last_row(const rc_buffer *merges)
{
    const rc_range *ranges = (const rc_range *)merges->data;
    uint32_t last = 0;
    for (size_t i = 0; i < merges->size / sizeof *ranges; i++)
        last = RC_MAX(last, ranges[i].bottom);
    return last;
}

/* Looking ahead ------------------------------------------------------------------------------ */

/* This is a forecast, from the tag as every program spells it. Reading the sheet checks it. */
void rc_sheet_find_merges(rc_workbook *workbook, size_t sheet)
{
    static const char tag[] = "mergeCell ref=\"";
    enum { LONGEST = sizeof tag + sizeof "XFD999999999:XFD999999999", BLOCK = 4096 };
    rc_sheet *found = rc_workbook_sheet(workbook, sheet);
    rc_part part;
    if (found->merges_known || !rc_part_open(&part, &workbook->archive, found->part))
        return;
    /* Each block follows the end of the one before, where a tag may have begun. */
    char block[LONGEST + BLOCK] = {0};
    for (int count; (count = rc_part_read(&part, block + LONGEST, BLOCK)) > 0;) {
        rc_text bytes = {block, LONGEST + (size_t)count};
        for (const char *at; (at = rc_text_find(bytes, rc_text_of(tag))) != NULL;) {
            bytes = rc_text_after(bytes, (size_t)(at - bytes.data) + strlen(tag));
            const char *quote = memchr(bytes.data, '"', RC_MIN(bytes.length, LONGEST));
            if (quote)
                rc_merges_add(&found->merges, (rc_text){bytes.data, (size_t)(quote - bytes.data)});
        }
        memmove(block, block + count, LONGEST);
    }
    rc_part_close(&part);
    rc_merges_sort(&found->merges);
    found->merges_known = true;
    if (found->merges.failed)
        rc_report_fail(workbook->archive.report, ROWCAST_ERROR_MEMORY);
}

/* Spreading ---------------------------------------------------------------------------------- */

#define OVERLAP "merged cells overlap in this row"

typedef struct open_merge {
    rc_range range;
    rc_cell value;
} open_merge;

bool rc_row_widen(rc_buffer *cells, size_t count)
{
    size_t old_count = cells->size / sizeof(rc_cell);
    if (count <= old_count)
        return true;
    rc_cell *added = rc_buffer_extend(cells, (count - old_count) * sizeof *added);
    for (size_t i = 0; added && i < count - old_count; i++)
        added[i] = RC_EMPTY_CELL;
    return added != NULL;
}

static void close_merges(rc_spread *spread, uint32_t row)
{
    open_merge *open = (open_merge *)spread->open.data;
    size_t count = spread->open.size / sizeof *open;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (open[i].range.bottom >= row)
            open[kept++] = open[i];
    }
    spread->open.size = kept * sizeof *open;
    if (count && !kept)
        rc_arena_reset(&spread->text);
}

static bool open_merges(rc_spread *spread, uint32_t row, const rc_buffer *cells)
{
    const rc_range *ranges = (const rc_range *)spread->merges->data;
    size_t count = spread->merges->size / sizeof *ranges;
    for (; spread->started < count && ranges[spread->started].top <= row; spread->started++) {
        open_merge merge = {ranges[spread->started], RC_EMPTY_CELL};
        if (merge.range.bottom < row)
            continue;
        if (merge.range.top == row && merge.range.left <= cells->size / sizeof(rc_cell))
            merge.value = ((const rc_cell *)cells->data)[merge.range.left - 1];
        if (merge.range.bottom > row)
            merge.value.text = rc_arena_text(&spread->text, merge.value.text, merge.value.length);
        if (!merge.value.text || !rc_buffer_append(&spread->open, &merge, sizeof merge))
            return false;
    }
    return true;
}

static void cover(const open_merge *merge, rc_sax *sax, rc_buffer *cells)
{
    if (merge->value.length && !rc_row_widen(cells, merge->range.right))
        rc_sax_out_of_memory(sax);
    rc_cell *covered = (rc_cell *)cells->data;
    size_t end = RC_MIN(merge->range.right, cells->size / sizeof *covered);
    rc_cell value = merge->value;
    value.merged = sax->place.line > merge->range.top ? RC_MERGED_FROM_ABOVE : 0;
    for (size_t i = merge->range.left - 1; i < end; i++) {
        if (covered[i].merged)
            rc_sax_fail(sax, ROWCAST_CODE_SYNTAX, OVERLAP);
        covered[i] = value;
        value.merged |= RC_MERGED_FROM_LEFT;
    }
}

bool rc_spread_row(rc_spread *spread, rc_sax *sax, rc_buffer *cells)
{
    close_merges(spread, sax->place.line);
    if (!open_merges(spread, sax->place.line, cells))
        rc_sax_out_of_memory(sax);
    const open_merge *open = (const open_merge *)spread->open.data;
    size_t open_count = spread->open.size / sizeof *open;
    if (open_count > RC_MAX_COLUMNS)
        rc_sax_fail(sax, ROWCAST_CODE_SYNTAX, OVERLAP);
    for (size_t i = 0; i < open_count && !sax->stopped; i++)
        cover(&open[i], sax, cells);
    const rc_cell *all = (const rc_cell *)cells->data;
    for (size_t i = 0; i < cells->size / sizeof *all; i++) {
        if (all[i].length && !all[i].merged)
            return !sax->stopped;
    }
    return false;
}
