/* From a grid's columns to fields: dotted names are structs, numbered ones and extra rows lists. */
#include "base/loose.h"
#include "infer/header.h"
#include "infer/sketch.h"
#include "record/route.h"

/** A column, or the same part of several list elements, one after the other. */
typedef struct column {
    rc_text name; /**< What is left of its heading at this level. */
    const rc_heading *heading;
    rc_data cells; /**< One for each instance of its struct; `rc_nothing` where it is empty. */
    int rounds;    /**< How many columns of the grid it is made of, if it is a part. */
    bool is_taken;

    /* How the name goes on to a part. `head` is empty if it does not. */
    rc_text head;
    char mark; /**< What follows it. */
    rc_text rest;
    int number; /**< Of a list's element, or -1. */
} column;

/** Columns of one height. */
typedef RC_LIST(column) block;

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns, size_t instances);

static bool has_value_at(block columns, size_t instance)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].cells.items[instance] != &rc_nothing)
            return true;
    return false;
}

static size_t count_filled(block columns)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.items->cells.count; i++)
        count += has_value_at(columns, i);
    return count;
}

/** Why no field of this type can take all the values, or NULL. */
static const char *why_unreadable(const rc_sketch_type *type, rc_data values)
{
    rowcast_key key;
    for (size_t i = 0; i < values.count; i++) {
        const rc_datum *value = values.items[i];
        if (value->cell.form == RC_FORM_BROKEN)
            return value->cell.text;
        if (type->kind == ROWCAST_STRING && rc_datum_is_serial(value) &&
            !rc_reads_as(ROWCAST_STRING, value, &(rc_scalar_reader){0}, &key))
            return "a number among its text has more than the 15 digits that a spreadsheet keeps";
    }
    return NULL;
}

/** The cells are the elements of a list. */
#define AS_LIST SIZE_MAX

/** Adds a field for one column. `instances` counts those of the owner, or is AS_LIST. */
static rc_sketch_field *add_plain(rc_typing *typing, rc_sketch *owner, rc_text name,
                                  const column *one, size_t instances)
{
    rc_store *store = typing->store;
    rc_data values = rc_data_without(store, one->cells, RC_IS_NOTHING);
    rc_sketch_field *field = rc_field_add(store, owner, name);
    field->heading = *one->heading;
    field->type = instances == AS_LIST
                      ? rc_type_new(store, ROWCAST_LIST, rc_type_of_scalars(typing, field, values))
                      : rc_type_of_texts(typing, field, values);
    if (values.count < instances || !instances)
        rc_field_may_lack(field);
    const char *why = typing->grid >= RC_GRID_SHEET
                          ? why_unreadable(rc_type_innermost(field->type), values)
                          : NULL;
    if (why) {
        rc_leave_out(store, typing->table, name, why);
        owner->fields.count--;
    }
    return field;
}

/** Adds a struct with these columns for its fields. */
static rc_sketch_field *add_struct(rc_typing *typing, rc_sketch *owner, rc_text name, block parts,
                                   size_t instances)
{
    rc_sketch_field *field = rc_field_add(typing->store, owner, name);
    rc_sketch_type *type = rc_type_declare(typing->store, ROWCAST_STRUCT, field->words);
    size_t filled = count_filled(parts);
    add_fields(typing, type->sketch, parts, filled);
    field->type = instances == AS_LIST ? rc_type_new(typing->store, ROWCAST_LIST, type) : type;
    if (filled < instances)
        rc_field_may_lack(field);
    return field;
}

/* Names as paths --------------------------------------------------------------------------- */

static rc_text without_punctuation(rc_text text)
{
    while (text.length && rc_is_path_mark(text.data[0]))
        text = rc_text_after(text, 1);
    while (text.length && rc_is_path_mark(text.data[text.length - 1]))
        text.length--;
    return text;
}

/** Splits `pos.x`, `drops[0].item`, `Drop1Item` and `pos_x` after their first step. */
static column column_of(rc_store *store, rc_text name, const rc_heading *heading, rc_data cells)
{
    column one = {name, heading, cells, .head = rc_text_of(""), .number = -1};
    size_t length = 0;
    while (length < name.length && !strchr(".[0123456789", name.data[length]))
        length++;
    if (!length || memchr(name.data, '@', name.length) || name.length > 128 ||
        rc_is_path_mark(*name.data))
        return one;
    if (length == name.length && (!strchr("xyzXYZ", name.data[--length]) ||
                                  !rc_has_ending(rc_words_of(store, name), "_x _y _z")))
        return one;
    rc_text rest = without_punctuation(rc_text_after(name, length));
    rc_text digits = rc_text_take_digits(&rest);
    if (digits.length > 4 || (!digits.length && (!rest.length || name.data[length] == '[')))
        return one;
    for (size_t i = 0; i < digits.length; i++)
        one.number = 10 * RC_MAX(one.number, 0) + digits.data[i] - '0';
    one.head = without_punctuation((rc_text){name.data, length});
    one.mark = name.data[one.head.length];
    one.rest = without_punctuation(rest);
    return one;
}

static const rc_datum *first_value(const column *one)
{
    for (size_t i = 0; i < one->cells.count; i++)
        if (one->cells.items[i] != &rc_nothing)
            return one->cells.items[i];
    return NULL;
}

/** Whether the first values of two columns are both numbers or both not, if they have any. */
static bool are_alike(const column *a, const column *b)
{
    const rc_datum *theirs = first_value(b);
    const rc_datum *ours = theirs ? first_value(a) : NULL;
    return !ours || rc_looks_like_number(ours) == rc_looks_like_number(theirs);
}

static column *column_named(block columns, rc_text name)
{
    for (size_t i = 0; i < columns.count; i++)
        if (rc_names_match(columns.items[i].name, name))
            return &columns.items[i];
    return NULL;
}

/**
 * The columns with the head of `first`, by their numbers. None, if one is taken already, or must
 * be left out under its whole name.
 */
static block family_of(rc_store *store, block columns, const column *first)
{
    block family = {0};
    for (size_t i = 0; i < columns.count; i++) {
        const column *other = &columns.items[i];
        if (!rc_names_match(other->head, first->head))
            continue;
        if (other->is_taken || other->cells.sorts & RC_IS_BROKEN)
            return (block){0};
        column *place = RC_PUSH(store, family);
        for (; place > family.items && place[-1].number > other->number; place--)
            *place = place[-1];
        *place = *other;
    }
    return family;
}

/**
 * The columns that go on from the head of `first`, under the rest of their names. Those with later
 * numbers are put below their like. None, if a name is there twice or a number is missing.
 */
static block parts_of(rc_store *store, block columns, const column *first)
{
    block parts = {0};
    if (!first->head.length || column_named(columns, first->head))
        return parts;
    block family = family_of(store, columns, first);
    for (size_t i = 0; i < family.count; i++) {
        const column *other = &family.items[i];
        column *part = column_named(parts, other->rest);
        /* A struct's columns that have the very same name stay as they are, to become a list. */
        if (part && first->number < 0 && rc_text_equal(part->heading->name, other->heading->name))
            part = NULL;
        if (other->number != first->number + (part ? part->rounds : 0) ||
            (part && (first->number < 0 || !are_alike(part, other))))
            return (block){0};
        if (part)
            rc_data_add_all(store, &part->cells, other->cells);
        else
            *(part = RC_PUSH(store, parts)) =
                column_of(store, other->rest, other->heading, other->cells);
        part->rounds++;
    }
    return parts;
}

/** Whether every number has all the parts, and the elements have no gap for a list to close. */
static bool can_be_list(block parts, const column *first)
{
    size_t height = first->cells.count;
    for (size_t i = 0; i < parts.count && parts.count > 1; i++)
        if (!parts.items[i].name.length || parts.items[i].rounds != parts.items->rounds)
            return false;
    for (size_t i = height; i < parts.items->cells.count; i++)
        if (has_value_at(parts, i) && !has_value_at(parts, i - height))
            return false;
    return first->number <= 1 &&
           (first->mark == '[' || (parts.items->rounds > 1 && first->head.length >= 3));
}

/** Adds one field for all the columns that share the head of `first`, if they can have one. */
static bool add_family(rc_typing *typing, rc_sketch *owner, block columns, const column *first,
                       size_t instances)
{
    block parts = parts_of(typing->store, columns, first);
    bool is_list = first->number >= 0;
    if (!parts.count ||
        !(is_list ? can_be_list(parts, first) : first->mark == '.' || parts.count > 1))
        return false;
    if (parts.items->name.length)
        add_struct(typing, owner, first->head, parts, is_list ? AS_LIST : instances);
    else
        add_plain(typing, owner, first->head, parts.items, AS_LIST);
    for (size_t i = 0; i < columns.count; i++)
        columns.items[i].is_taken |= rc_names_match(columns.items[i].head, first->head);
    return true;
}

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns, size_t instances)
{
    for (size_t i = 0; i < columns.count; i++) {
        column *one = &columns.items[i];
        if (one->is_taken)
            continue;
        /* Columns with the very same name can only be a list. */
        bool repeats = false;
        for (size_t at = i + 1; at < columns.count; at++) {
            if (rc_text_equal(columns.items[at].name, one->name)) {
                rc_data_add_all(typing->store, &one->cells, columns.items[at].cells);
                columns.items[at].is_taken = repeats = true;
            }
        }
        if (repeats || !add_family(typing, owner, columns, one, instances))
            add_plain(typing, owner, one->name, one, repeats ? AS_LIST : instances);
        one->is_taken = true;
    }
}

/* Whole grids ------------------------------------------------------------------------------ */

/** The columns that are read, down these rows. */
static block columns_of(rc_store *store, const rc_finding *grid, rc_data rows)
{
    bool by_position = grid->source.header == ROWCAST_NO_HEADER;
    block columns = {0};
    for (size_t i = 0; i < grid->width; i++) {
        const rc_heading *heading = &grid->headings[i];
        if (!heading->name.length && !by_position)
            continue;
        rc_text name =
            heading->name.length ? heading->name : rc_text_of(RC_PRINT(store, "column %zu", i + 1));
        rc_data cells = {0};
        rc_data_reserve(store, &cells, rows.count);
        *RC_PUSH(store, columns) = column_of(store, name, heading, cells);
    }
    for (size_t row = 0; row < rows.count; row++) {
        for (size_t i = 0; i < columns.count; i++) {
            column *one = &columns.items[i];
            const rc_datum *value =
                rc_row_value(rows.items[row], (size_t)(one->heading - grid->headings));
            bool is_spread =
                value->cell.merged & RC_MERGED_FROM_LEFT && one->heading->is_merged && !by_position;
            rc_data_add(store, &one->cells, is_spread ? &rc_nothing : value);
        }
    }
    return columns;
}

static bool is_fresh(const column *one, size_t row)
{
    const rc_datum *value = one->cells.items[row];
    return value != &rc_nothing && !(value->cell.merged & RC_MERGED_FROM_ABOVE);
}

/** The run of columns that rows with no key fill, if the first column is like a key. */
static block find_continued(rc_store *store, block columns)
{
    column *all = columns.items;
    size_t from = columns.count;
    size_t to = 0;
    if (!columns.count || !all->cells.count || !is_fresh(all, 0) ||
        !rc_ends_in(rc_words_of(store, all->name), "id key name code"))
        return (block){0};
    for (size_t row = 0; row < all->cells.count; row++) {
        for (size_t i = 1; i < columns.count && !is_fresh(all, row); i++) {
            from = is_fresh(&all[i], row) ? RC_MIN(from, i) : from;
            to = is_fresh(&all[i], row) ? RC_MAX(to, i + 1) : to;
        }
    }
    if (from >= to)
        return (block){0};
    while (from > 1 && all[from].head.length && rc_text_equal(all[from - 1].head, all[from].head))
        from--;
    while (to < columns.count && all[to].head.length &&
           rc_text_equal(all[to].head, all[to - 1].head))
        to++;
    return (block){all + from, to - from};
}

/** Adds all fields, if the records go on over several rows. */
static bool add_with_continued(rc_typing *typing, const rc_finding *grid, block columns)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    block run = find_continued(store, columns);
    if (!run.count)
        return false;
    block parts = parts_of(store, columns, run.items);
    bool is_dotted = parts.count == run.count && run.items->number < 0 && run.items->mark == '.';
    /* Columns that go by themselves into the list must mean nothing else to the reader. */
    for (column *one = columns.items; one < columns.items + columns.count && !is_dotted; one++) {
        bool is_inside = one >= run.items && one < run.items + run.count;
        if (column_named(columns, one->name) != one ||
            (is_inside ? rc_text_is_caseless(one->name, "_base")
                       : column_named(run, rc_words_of(store, one->name)) != NULL))
            return false;
    }
    /* If they fill every other column, they may be records that lack their key. */
    if (!is_dotted && run.count + 1 == columns.count && !columns.items->cells.items[1]->cell.merged)
        return false;

    rc_data rows = table->records;
    table->records = (rc_data){0};
    for (size_t i = 0; i < rows.count; i++)
        if (is_fresh(columns.items, i))
            rc_data_add(store, &table->records, rows.items[i]);
    block rest = columns_of(store, grid, table->records);
    size_t from = (size_t)(run.items - columns.items);
    for (size_t i = from; i < rest.count; i++)
        rest.items[i].is_taken = i < from + run.count;
    add_fields(typing, table, rest, table->records.count);

    rc_sketch_field *list = is_dotted ? add_struct(typing, table, run.items->head, parts, AS_LIST)
                            : run.count > 1
                                ? add_struct(typing, table, rc_text_of("entries"), run, AS_LIST)
                                : add_plain(typing, table, run.items->name, run.items, AS_LIST);
    list->is_unspelled = !is_dotted && run.count > 1;
    list->is_multirow = true;
    /* If the list is left out, its further rows would be records with no key. */
    table->is_unloadable |=
        !table->fields.count || table->fields.items[table->fields.count - 1] != list;
    return true;
}

/** `@ignore` does not hide a column whose name means something. */
static bool is_read_anyway(rc_store *store, block columns, rc_text name)
{
    rc_text words = rc_words_of(store, name);
    for (size_t i = 0; i < columns.count; i++) {
        rc_text other = columns.items[i].name;
        if (!rc_text_equal(other, name) &&
            (words.length ? rc_names_match(rc_words_of(store, other), words)
                          : rc_names_match(other, name)))
            return true;
    }
    return rc_text_is_caseless(name, "_base");
}

/** Without its first column, a record that then starts with `#` would be taken for a comment. */
static bool hides_records(const rc_finding *grid, block columns, rc_text name)
{
    if (grid->source.comments == ROWCAST_NO || !rc_text_equal(columns.items->name, name))
        return false;
    for (size_t i = 0; i < grid->records.count && grid->grid == RC_GRID_SHEET; i++)
        if (rc_row_is_marked(grid->records.items[i]))
            return true;
    return false;
}

void rc_type_rows(rc_typing *typing, const rc_finding *first)
{
    rc_sketch *table = typing->table;
    size_t height = table->records.count;
    block columns = columns_of(typing->store, first, table->records);
    if (first->source.header != ROWCAST_NO_HEADER) {
        if (first->grid == RC_GRID_SQL || !add_with_continued(typing, first, columns))
            add_fields(typing, table, columns, height);
        for (size_t i = 0; i < table->ignored.count && columns.count; i++)
            table->is_unloadable |=
                is_read_anyway(typing->store, columns, table->ignored.items[i]) ||
                hides_records(first, columns, table->ignored.items[i]);
        return;
    }
    for (size_t i = 0; i < columns.count; i++)
        add_plain(typing, table, columns.items[i].name, &columns.items[i], height)->is_unspelled =
            true;
    /* The fields after one that is left out would go by the wrong positions. */
    table->is_unloadable = table->fields.count < columns.count;
}
