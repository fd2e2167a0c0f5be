/* Where the names and the records of a grid go, under the options that it will be read with. */
#include "write/layout.h"

/** With no header, a field that @only left out still has its column. */
static bool keep_omitted_columns(rc_writer *writer, rc_columns *columns)
{
    const rowcast_type *type = writer->table->type;
    const rc_column **items =
        RC_NEW(writer->arena, const rc_column *, columns->count + type->omitted_count + 1);
    if (!items)
        return rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
    size_t count = 0;
    size_t omitted = 0;
    for (size_t i = 0; i < columns->count; i++) {
        for (; omitted < type->omitted_count && type->omitted[omitted].position <= count; omitted++)
            count = type->omitted[omitted].position + 1;
        items[count++] = columns->items[i];
    }
    *columns = (rc_columns){items, count};
    return true;
}

bool rc_layout_choose(rc_writer *writer, rc_layout *layout)
{
    const rowcast_source *source = writer->source;
    *layout = (rc_layout){.first = source->skip, .transposed = source->transposed};
    if (!rc_columns_choose(writer, &layout->columns))
        return false;
    if (source->header == ROWCAST_NO_HEADER) {
        layout->names = RC_NO_NAMES;
        if (!keep_omitted_columns(writer, &layout->columns))
            return false;
    } else {
        layout->names = source->header ? (size_t)source->header - 1 : 0;
        layout->first += layout->names + 1 + source->two_headers;
    }
    size_t lines = layout->first + writer->rows->count;
    layout->height = layout->transposed ? layout->columns.count : lines;
    layout->width = layout->transposed ? lines : layout->columns.count;
    return true;
}
