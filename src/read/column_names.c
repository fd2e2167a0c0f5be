/* From the cells of a header to the meanings of columns. */
#include "read/columns.h"

static const rc_slot *record_slot(const rc_binder *binder)
{
    return binder->table->shape->slots;
}

static rc_text name_in(const rc_cell *cell)
{
    return cell->form == RC_FORM_BROKEN ? rc_text_of("") : rc_text_trim(rc_cell_text(cell));
}

static bool starts_with(rc_text text, const char *prefix)
{
    return rc_text_skip(&text, prefix);
}

static bool means_something(const rc_meaning *meaning)
{
    return meaning && meaning->verdict != RC_UNKNOWN;
}

/** A `#` that leads the header's first cell is ignored, if what follows it means something. */
static rc_meaning *resolve(rc_binder *binder, rc_arena *arena, rc_text name, bool is_first)
{
    if (!name.length)
        return NULL;
    rc_meaning *meaning = rc_resolve(binder, arena, record_slot(binder), name, RC_COLUMNS);
    if (!is_first || means_something(meaning) || name.data[0] != '#')
        return meaning;
    while (rc_text_skip(&name, "#"))
        ;
    rc_meaning *bare = resolve(binder, arena, rc_text_trim(name), false);
    return means_something(bare) ? bare : meaning;
}

/* Counting fields -------------------------------------------------------------------------- */

typedef struct tally {
    uint32_t *seen; /**< A bit for each slot of the record. */
    size_t fields;
    bool has_other; /**< A name such as `_clear`, which makes a header though it is no field. */
} tally;

static tally start_tally(rc_binder *binder)
{
    return (tally){.seen = rc_scratch(binder, binder->table->shape->words * sizeof(uint32_t))};
}

static void count_field(tally *count, const rc_meaning *meaning)
{
    if (!means_something(meaning) || !count->seen)
        return;
    count->has_other = true;
    if (!meaning->route || meaning->plane == RC_PLANE_CONTROL)
        return;
    const rc_slot *field = meaning->route->slot;
    while (field->parent->parent)
        field = field->parent;
    count->fields += !rc_bit_is_set(count->seen, field->index);
    rc_bit_set(count->seen, field->index);
}

static size_t end_tally(rc_binder *binder, const tally *count)
{
    rc_arena_reset(&binder->scratch);
    return count->fields ? count->fields : count->has_other;
}

size_t rc_header_score(rc_binder *binder, const rc_row *row, size_t floor)
{
    size_t left = 0;
    for (size_t i = 0; i < row->count; i++)
        left += row->cells[i].length > 0;
    tally count = start_tally(binder);
    size_t first = rc_row_first_value(row);
    for (size_t i = first; i < row->count && count.fields + left > floor; i++) {
        rc_text name = name_in(&row->cells[i]);
        left -= row->cells[i].length > 0;
        if (name.length <= RC_LONGEST_NAME)
            count_field(&count, resolve(binder, &binder->scratch, name, i == first));
    }
    return end_tally(binder, &count);
}

/* Naming columns --------------------------------------------------------------------------- */

static bool make_columns(rc_columns *columns, size_t count)
{
    rc_column *items = RC_NEW(&columns->binder->arena, rc_column, count + 1);
    if (!items)
        return rc_out_of_memory(columns->binder);
    for (size_t i = 0; i < count; i++)
        items[i].index = (uint32_t)i;
    columns->all = (rc_column_list){items, count};
    return true;
}

static bool is_remark(const rc_columns *columns, rc_text name)
{
    /* What heads a column of a transposed grid starts a line of its file. */
    return starts_with(name, "#") || (columns->lines && starts_with(name, "//") &&
                                      columns->binder->job->source->comments != ROWCAST_NO);
}

static void give_meaning(const rc_columns *columns, rc_column *column, rc_meaning *meaning)
{
    if (meaning && !means_something(meaning) && is_remark(columns, meaning->name)) {
        column->role = RC_COLUMN_REMARK;
    } else if (meaning) {
        column->role = RC_COLUMN_UNREAD;
        column->meaning = meaning;
    }
}

/** Counts the columns that lead where `meaning` does, this one too if `adds`. */
static size_t count_uses(rc_binder *binder, rc_dict *uses, const rc_meaning *meaning, bool adds)
{
    if (!meaning || meaning->verdict != RC_FOUND)
        return 0;
    rc_column_uses *same = rc_column_uses_of(binder, uses, meaning);
    return same ? same->count += adds : 0;
}

static rc_text join_names(rc_binder *binder, rc_text upper, rc_text lower)
{
    if (!upper.length || !lower.length)
        return upper.length ? upper : lower;
    const char *name =
        rc_arena_printf(&binder->scratch, "%.*s.%.*s", RC_TEXT_ARGS(upper), RC_TEXT_ARGS(lower));
    if (!name)
        rc_out_of_memory(binder);
    return rc_text_of(name ? name : "");
}

/** A header of one row has no `lowers`. */
static void name_by_rows(rc_columns *columns, const rc_row *uppers, const rc_row *lowers)
{
    rc_binder *binder = columns->binder;
    rc_meaning **alone = rc_scratch(binder, (columns->all.count + 1) * sizeof(rc_meaning *));
    rc_dict uses = {0};
    rc_text upper = rc_text_of("");
    size_t first =
        RC_MIN(rc_row_first_value(uppers), lowers ? rc_row_first_value(lowers) : SIZE_MAX);
    for (size_t i = first, leader = first; alone && i < columns->all.count; i++) {
        rc_column *column = &columns->all.items[i];
        const rc_cell *above = rc_row_cell(uppers, i);
        const rc_cell *below = rc_row_cell(lowers ? lowers : &(rc_row){0}, i);
        rc_text lower = name_in(below->merged & RC_MERGED_FROM_ABOVE ? &RC_EMPTY_CELL : below);
        if (name_in(above).length || !lower.length)
            upper = name_in(above);
        column->is_merged =
            i > first && (lower.length ? below : above)->merged & RC_MERGED_FROM_LEFT;
        leader = column->is_merged ? leader : i;
        rc_meaning *meaning =
            resolve(binder, &binder->arena, join_names(binder, upper, lower), leader == first);
        bool is_struck = i > first && starts_with(name_in(above), "#");
        if (!means_something(meaning) && !is_struck)
            alone[i] = resolve(binder, &binder->arena, lower, i == first);
        if (alone[i] && !means_something(alone[i]) && is_remark(columns, lower))
            meaning = alone[i];
        if (lowers && !column->is_merged)
            count_uses(binder, &uses, alone[i] ? alone[i] : meaning, true);
        give_meaning(columns, column, meaning);
    }
    for (size_t i = first; alone && i < columns->all.count; i++)
        if (means_something(alone[i]) && count_uses(binder, &uses, alone[i], false) <= 1)
            give_meaning(columns, &columns->all.items[i], alone[i]);
}

size_t rc_columns_name(rc_columns *columns, const rc_row *upper, const rc_row *lower)
{
    if (!make_columns(columns, lower ? RC_MAX(upper->count, lower->count) : upper->count))
        return 0;
    name_by_rows(columns, upper, lower);
    tally count = start_tally(columns->binder);
    for (size_t i = 0; i < columns->all.count; i++)
        count_field(&count, columns->all.items[i].meaning);
    return end_tally(columns->binder, &count);
}

void rc_columns_name_in_order(rc_columns *columns)
{
    rc_binder *binder = columns->binder;
    const rowcast_type *type = record_slot(binder)->type;
    if (!make_columns(columns, rc_place_count(type)))
        return;
    for (size_t i = 0; i < columns->all.count; i++) {
        int field = rc_field_in_place(type, i);
        rc_column *column = &columns->all.items[i];
        column->role = RC_COLUMN_UNREAD;
        if (field >= 0)
            column->meaning =
                resolve(binder, &binder->arena, rc_text_of(type->fields[field].name), false);
    }
}
