/* Choosing the columns of a table, such as `pos.x` and `drops[0]`, and finding their values. */
#include "write/columns.h"

#include <rowcast/reflect.h>

#include "base/dict.h"
#include "base/loose.h"
#include "record/value.h"
#include "schema/names.h"

/** Stands for a union's tag, whose value is the member's name. */
static const rowcast_field tag_field = {.name = "", .type = &rc_scalar_types[ROWCAST_STRING]};

/** The datum's value with any optional opened, or NULL. */
static const void *opened(rc_datum datum)
{
    return datum.value && datum.type->kind == ROWCAST_OPTIONAL
               ? rc_optional_value(datum.type, datum.value)
               : datum.value;
}

/** The member's field that has the name and, but for a `?`, the type of `model`. Or NULL. */
static const rowcast_field *twin_in(const rowcast_member *member, const rowcast_field *model)
{
    const rowcast_field *field = rowcast_type_field(member->type, model->name);
    return field && strcmp(rc_without_optional(field->type)->name,
                           rc_without_optional(model->type)->name) == 0
               ? field
               : NULL;
}

static rc_datum field_of(const rowcast_field *field, const void *record)
{
    return (rc_datum){field, field->type, rc_field_at(record, field->offset)};
}

/** What lies one step inside `outer`, which is the datum of the column's parent. */
static rc_datum step_in(const rc_column *column, rc_datum outer)
{
    const rc_datum nothing = {column->field, column->type, NULL};
    const rowcast_type *type = rc_without_optional(outer.type);
    const void *value = opened(outer);
    if (!value)
        return nothing;
    if (type->kind == ROWCAST_STRUCT)
        return field_of(column->field, value);
    if (type->kind == ROWCAST_UNION) {
        const rowcast_union *choice = value;
        const rowcast_member *member = &type->members[choice->kind];
        if (column->field == &tag_field)
            return field_of(&tag_field, (const void *)&member->name);
        const rowcast_field *field = twin_in(member, column->field);
        return field ? field_of(field, choice->value) : nothing;
    }
    rowcast_list list = rc_elements(type, value);
    if (type->kind == ROWCAST_MAP) {
        const rowcast_field *part = &type->element->fields[1];
        const void *entry = rowcast_map_find(type, list.items, list.count, column->key);
        return entry ? (rc_datum){outer.field, part->type, rc_field_at(entry, part->offset)}
                     : nothing;
    }
    if (column->position >= list.count)
        return nothing;
    return (rc_datum){outer.field, type->element,
                      rc_field_at(list.items, column->position * type->element->size)};
}

rc_datum rc_column_inner_datum(const rc_column *column, const void *record)
{
    for (;; column = column->namesake) {
        rc_datum datum = step_in(column, rc_column_datum(column->parent, record));
        if (datum.value || !column->namesake)
            return datum;
    }
}

typedef struct chooser {
    rc_writer *writer;
    rc_buffer chosen; /**< Of `const rc_column *`. */
    rc_dict names;    /**< The last column that was kept under each. */
    size_t kept;      /**< Namesakes count too, since each takes as much work as a column. */
} chooser;

static bool add(chooser *choice, rc_column column, const rowcast_type *holder);

static bool add_field(chooser *choice, const rc_column *parent, const char *name,
                      const rowcast_field *field, const rowcast_type *holder)
{
    name = rc_arena_printf(choice->writer->arena, "%s.%s", parent->name, name);
    return add(choice, (rc_column){parent, name, field, field->type, .owner = parent->owner},
               holder);
}

/** What a record has in a column that is about to be spread out, or NULL. */
static const void *value_in(const chooser *choice, const rc_column *column, size_t row)
{
    return opened(rc_column_datum(column, rc_writer_record(choice->writer, row)));
}

static bool spread_list(chooser *choice, const rc_column *parent, const rowcast_type *type)
{
    size_t longest = 0;
    for (size_t row = 0; row < choice->writer->rows->count; row++) {
        const void *value = value_in(choice, parent, row);
        if (value)
            longest = RC_MAX(longest, rc_elements(type, value).count);
    }
    for (size_t i = 0; i < longest; i++) {
        const char *name = rc_arena_printf(choice->writer->arena, "%s[%zu]", parent->name, i);
        if (!add(choice,
                 (rc_column){parent, name, parent->field, type->element, parent->owner,
                             .position = i},
                 NULL))
            return false;
    }
    return true;
}

/** Whether `name` is new to `seen`, which then has it. Running out of memory goes to the report. */
static bool is_new(const chooser *choice, rc_dict *seen, rc_text name)
{
    size_t count = seen->count;
    if (!rc_dict_put(seen, choice->writer->arena, name))
        rc_report_fail(choice->writer->report, ROWCAST_ERROR_MEMORY);
    return seen->count > count;
}

static bool spread_map(chooser *choice, const rc_column *parent, const rowcast_type *type)
{
    const rowcast_field *parts = type->element->fields;
    rc_column column = {parent, NULL, parent->field, parts[1].type, .owner = parent->owner};
    rc_buffer key = {.heap = choice->chosen.heap};
    rc_dict seen = {0};
    bool fine = true;
    for (size_t row = 0; row < choice->writer->rows->count && fine; row++) {
        const void *value = value_in(choice, parent, row);
        rowcast_list entries = value ? rc_elements(type, value) : (rowcast_list){0};
        for (size_t i = 0; i < entries.count && fine; i++) {
            rc_key_load(parts[0].type, rc_field_at(entries.items, i * type->element->size),
                        &column.key);
            key.size = 0;
            rc_key_write(&key, parts[0].type, column.key);
            if (!is_new(choice, &seen, rc_text_of(rc_buffer_text(&key))))
                continue;
            column.name = rc_arena_printf(choice->writer->arena, "%s[%s]", parent->name,
                                          rc_buffer_text(&key));
            fine = add(choice, column, NULL);
        }
    }
    rc_buffer_free(&key);
    return fine;
}

/** Twins are laid out once, or a union that holds itself would branch for every member. */
static bool spread_union(chooser *choice, const rc_column *parent, const rowcast_type *type)
{
    bool fine = add_field(choice, parent, type->tag, &tag_field, NULL);
    for (size_t i = 0; i < type->member_count && fine; i++) {
        const rowcast_type *holder = type->members[i].type;
        for (size_t j = 0; j < holder->field_count && fine; j++) {
            const rowcast_field *field = &holder->fields[j];
            size_t first = 0;
            while (!twin_in(&type->members[first], field))
                first++;
            if (first == i)
                fine = add_field(choice, parent, field->name, field, holder);
        }
    }
    return fine;
}

static bool spread(chooser *choice, const rc_column *parent, const rowcast_type *type)
{
    switch (type->kind) {
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            if (!add_field(choice, parent, type->fields[i].name, &type->fields[i], type))
                return false;
        return true;
    case ROWCAST_UNION: return spread_union(choice, parent, type);
    case ROWCAST_MAP: return spread_map(choice, parent, type);
    default: return spread_list(choice, parent, type);
    }
}

/** Whether a column such as `pos.x` could be taken for a neighbour of `pos`, such as `pos_x`. */
static bool has_lookalike(const rowcast_field *field, const rowcast_type *holder)
{
    rc_text name = rc_text_of(field->name);
    for (size_t i = 0; holder && i < holder->field_count; i++) {
        const rowcast_field *other = &holder->fields[i];
        size_t length = strlen(other->name);
        for (size_t cut = 1; other != field && cut <= length; cut++)
            if (rc_names_match(name, (rc_text){other->name, cut}))
                return true;
    }
    return false;
}

static bool has_value_field(const rowcast_type *type)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (type->fields[i].flags & ROWCAST_FIELD_VALUE)
            return true;
    return false;
}

static bool wants_columns(const chooser *choice, const rc_column *column,
                          const rowcast_type *holder)
{
    const rc_writer *writer = choice->writer;
    rc_style style = rc_writer_style(writer, column->owner);
    bool is_whole = column->type == column->field->type;
    if (!rc_is_nested(column->type) || writer->source->header == ROWCAST_NO_HEADER)
        return false;
    if (style == RC_STYLE_COLUMNS || has_value_field(rc_without_optional(column->type)))
        return true;
    /* Each cell of a @multirow list is one element. */
    if (is_whole && column->field->flags & ROWCAST_FIELD_MULTIROW &&
        writer->format != ROWCAST_FORMAT_XML)
        return true;
    if (column->field->separators)
        return !(is_whole && rc_packs(column->field));
    return style == RC_STYLE_NATURAL && column->type->kind == ROWCAST_STRUCT &&
           !has_lookalike(column->field, holder);
}

/** A type that holds itself is spread only as far as the data goes. */
static bool is_ever_there(const chooser *choice, const rc_column *column)
{
    if (column->type->kind == ROWCAST_STRUCT)
        return true;
    for (size_t row = 0; row < choice->writer->rows->count; row++)
        if (value_in(choice, column, row))
            return true;
    return false;
}

/** Whether a reader would pass over the column, as the @name of a field that @only left out. */
static bool is_left_out(const rowcast_type *table, const rc_column *column)
{
    for (const rc_column *step = column->parent; step; step = step->parent) {
        const rc_column *outer = step->parent;
        const char *path = outer ? column->name + strlen(outer->name) + 1 : column->name;
        if (rc_names_omit(outer ? rc_without_optional(outer->type) : table, rc_text_of(path)))
            return true;
    }
    return false;
}

/** Makes it a column of the grid, or adds it to the one that has its name. */
static bool keep(chooser *choice, rc_column *column)
{
    rc_writer *writer = choice->writer;
    const rowcast_type *table = writer->table->type;
    rc_fault fault = {ROWCAST_ERROR, ROWCAST_CODE_LIMIT, .table = table->name,
                      .field = table->fields[column->owner].name};
    if (++choice->kept > RC_MAX_COLUMNS) {
        rc_report_add(writer->report, &fault, "it would take more than %d columns", RC_MAX_COLUMNS);
        return false;
    }
    if (writer->format != ROWCAST_FORMAT_XML && is_left_out(table, column)) {
        fault.code = ROWCAST_CODE_AMBIGUOUS;
        rc_report_add(writer->report, &fault, "the column %s also names a field of another group",
                      column->name);
        return false;
    }
    rc_dict_entry *entry = rc_dict_put(&choice->names, writer->arena, rc_text_of(column->name));
    if (!entry)
        return rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
    rc_column *earlier = entry->value;
    entry->value = column;
    if (earlier) {
        earlier->namesake = column;
        return true;
    }
    return rc_buffer_append(&choice->chosen, (const void *)&column, sizeof(const rc_column *)) ||
           rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY);
}

/** Lays out a copy of `column`. `holder` is the struct that it is a field of. */
static bool add(chooser *choice, rc_column column, const rowcast_type *holder)
{
    rc_column *copy = column.name ? RC_NEW(choice->writer->arena, rc_column, 1) : NULL;
    if (!copy)
        return rc_report_fail(choice->writer->report, ROWCAST_ERROR_MEMORY);
    *copy = column;
    size_t kept = choice->kept;
    if (wants_columns(choice, copy, holder) && is_ever_there(choice, copy) &&
        !spread(choice, copy, rc_without_optional(copy->type)))
        return false;
    return choice->kept > kept || keep(choice, copy);
}

bool rc_columns_choose(rc_writer *writer, rc_columns *columns)
{
    const rowcast_type *type = writer->table->type;
    chooser choice = {writer, .chosen = {.heap = writer->arena->heap}};
    bool fine = true;
    for (size_t i = 0; i < type->field_count && fine; i++) {
        const rowcast_field *field = &type->fields[i];
        fine = add(&choice, (rc_column){NULL, field->name, field, field->type, .owner = i}, type);
    }
    columns->count = choice.chosen.size / sizeof(const rc_column *);
    columns->items = RC_NEW(writer->arena, const rc_column *, columns->count + 1);
    if (columns->items && columns->count)
        memcpy((void *)columns->items, choice.chosen.data, choice.chosen.size);
    rc_buffer_free(&choice.chosen);
    return fine && (columns->items || rc_report_fail(writer->report, ROWCAST_ERROR_MEMORY));
}
