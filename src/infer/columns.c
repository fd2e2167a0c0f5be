/* From a grid's columns to fields: dotted names are structs, numbered ones and extra rows lists. */
#include "base/loose.h"
#include "infer/sketch.h"
#include "record/route.h"

/** The cells are the elements of a list. */
#define AS_LIST SIZE_MAX

/** A column, or the same part of several list elements, one after the other. */
typedef struct column {
    rc_text name; /**< What is left of its heading at this level. */
    const rc_heading *heading;
    const rc_datum **cells; /**< One for each instance; NULL where it is empty. */
    bool is_taken;

    /* How the name goes on to a part. `head` is empty if it does not. */
    rc_text head;
    rc_text rest;
    int64_t number; /**< Of a list's element, or -1. */
} column;

typedef struct block {
    column *items;
    size_t count;
    size_t height; /**< How many instances there are. */
} block;

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns, size_t instances);

static bool has_value_at(block columns, size_t instance)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].cells[instance])
            return true;
    return false;
}

static size_t count_filled(block columns)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.height; i++)
        count += has_value_at(columns, i);
    return count;
}

/** Why no field of this type can take the value, or NULL. */
static const char *why_unreadable(const rc_sketch_type *type, const rc_datum *value)
{
    rowcast_key key;
    if (value->cell.form == RC_FORM_BROKEN)
        return value->cell.text;
    if (type->kind == ROWCAST_STRING && rc_datum_is_serial(value) &&
        !rc_reads_as(ROWCAST_STRING, value, &(rc_scalar_reader){0}, &key))
        return "a number among its text has more than the 15 digits that a spreadsheet keeps";
    return NULL;
}

/** Adds a field for one column. `instances` counts those of the owner, or is AS_LIST. */
static rc_sketch_field *add_plain(rc_typing *typing, rc_sketch *owner, rc_text name, block one,
                                  size_t instances)
{
    rc_store *store = typing->store;
    rc_data values = {one.items->cells, count_filled(one)};
    if (values.count < one.height) {
        values = rc_data_new(store, values.count);
        for (size_t i = 0; i < one.height; i++)
            if (one.items->cells[i])
                values.items[values.count++] = one.items->cells[i];
    }
    rc_sketch_field *field = rc_field_add(store, owner, name);
    field->heading = *one.items->heading;
    field->type = instances == AS_LIST
                      ? rc_type_new(store, ROWCAST_LIST, rc_type_of_scalars(typing, field, values))
                      : rc_type_of_texts(typing, field, values);
    if (values.count < instances || !instances)
        rc_field_may_lack(field);
    for (size_t i = 0; i < values.count && typing->grid >= RC_GRID_SHEET; i++) {
        const char *why = why_unreadable(rc_type_innermost(field->type), values.items[i]);
        if (why) {
            rc_leave_out(store, typing->table, name, why);
            owner->fields.count--;
            break;
        }
    }
    return field;
}

/** A list whose elements are the instances of `parts`: scalars if that is one nameless column. */
static rc_sketch_field *add_list(rc_typing *typing, rc_sketch *owner, rc_text name, block parts)
{
    if (!parts.items[0].name.length)
        return add_plain(typing, owner, name, parts, AS_LIST);
    rc_sketch_field *field = rc_field_add(typing->store, owner, name);
    rc_sketch_type *element = rc_type_declare(typing->store, ROWCAST_STRUCT, field->words);
    add_fields(typing, element->sketch, parts, count_filled(parts));
    field->type = rc_type_new(typing->store, ROWCAST_LIST, element);
    return field;
}

/** Columns that go round `width` parts, as `width` columns with the rounds one below the other. */
static block stacked(rc_store *store, block columns, size_t width)
{
    block parts = {RC_MAKE(store, column, width), width, columns.count / width * columns.height};
    for (size_t i = 0; i < columns.count; i++) {
        column *part = &parts.items[i % width];
        if (i < width)
            *part = (column){columns.items[i].name, columns.items[i].heading,
                             .cells = rc_data_new(store, parts.height).items};
        memcpy(part->cells + i / width * columns.height, columns.items[i].cells,
               columns.height * sizeof *part->cells);
    }
    return parts;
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
static void split_name(rc_store *store, column *one)
{
    rc_text name = one->name;
    size_t length = 0;
    while (length < name.length && !strchr(".[0123456789", name.data[length]))
        length++;
    one->number = -1;
    one->head = one->rest = rc_text_of("");
    if (memchr(name.data, '@', name.length) || name.length > 128 || rc_is_path_mark(*name.data))
        return;
    if (length == name.length) {
        rc_text words = rc_words_of(store, name);
        if (words.length < 3 || !rc_ends_in(words, "x y z") ||
            rc_lower(name.data[length - 1]) != words.data[words.length - 1])
            return;
        length--;
    }
    rc_text rest = without_punctuation(rc_text_after(name, length));
    rc_text digits = rc_text_take_digits(&rest);
    if (digits.length > 4 || (!digits.length && (!rest.length || name.data[length] == '[')))
        return;
    for (size_t i = 0; i < digits.length; i++)
        one->number = 10 * RC_MAX(one->number, 0) + digits.data[i] - '0';
    one->head = without_punctuation((rc_text){name.data, length});
    one->rest = without_punctuation(rest);
}

/** The mark that follows the head of a column's name. */
static char mark_of(const column *one)
{
    return one->name.data[one->head.length];
}

static bool have_distinct_names(rc_store *store, const column *columns, size_t count)
{
    rc_dict names = {0};
    for (size_t i = 0; i < count; i++)
        rc_store_add(store, &names, rc_store_fold(store, columns[i].name));
    return names.count == count;
}

/** The columns that go on from the head of `first`, under the rest of their names; or none. */
static block family_of(rc_store *store, block columns, const column *first)
{
    block family = {.height = columns.height};
    for (size_t i = 0; i < columns.count && first->head.length; i++) {
        const column *other = &columns.items[i];
        bool is_kin = rc_names_match(other->head, first->head);
        if (rc_names_match(other->name, first->head) ||
            (is_kin && (other->is_taken || (other->number < 0) != (first->number < 0))))
            return (block){0};
        if (is_kin)
            *RC_PUSH(store, family) =
                (column){other->rest, other->heading, other->cells, .number = other->number};
    }
    return family;
}

/** The same columns by their numbers, with those of one number in the order that they came in. */
static block by_number(rc_store *store, block family, int64_t lowest)
{
    block ordered = {.height = family.height};
    for (int64_t number = lowest; number < lowest + (int64_t)family.count; number++)
        for (size_t i = 0; i < family.count; i++)
            if (family.items[i].number == number)
                *RC_PUSH(store, ordered) = family.items[i];
    return ordered;
}

static bool are_alike(const column *a, const column *b, size_t height)
{
    const rc_datum *values[2] = {NULL, NULL};
    for (size_t i = 0; i < height && !(values[0] && values[1]); i++) {
        values[0] = values[0] ? values[0] : a->cells[i];
        values[1] = values[1] ? values[1] : b->cells[i];
    }
    return rc_names_match(a->name, b->name) &&
           (!values[0] || !values[1] ||
            rc_datum_is_number(values[0]) == rc_datum_is_number(values[1]));
}

/** Adds a list, if the family goes round the same parts with one number after the other. */
static bool add_numbered(rc_typing *typing, rc_sketch *owner, block family, const column *first)
{
    block all = by_number(typing->store, family, first->number);
    size_t width = 0;
    while (width < all.count && all.items[width].number == first->number)
        width++;
    if (first->number > 1 || !width || all.count < family.count || all.count % width ||
        (mark_of(first) != '[' && (all.count == width || first->head.length < 3)) ||
        !have_distinct_names(typing->store, all.items, width))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].number != first->number + (int64_t)(i / width) ||
            !are_alike(&all.items[i % width], &all.items[i], all.height) ||
            (width > 1 && !all.items[i].name.length))
            return false;
    /* A list closes its gaps, which would move a value to another number. */
    block parts = stacked(typing->store, all, width);
    for (size_t i = all.height; i < parts.height; i++)
        if (has_value_at(parts, i) && !has_value_at(parts, i - all.height))
            return false;
    return add_list(typing, owner, first->head, parts);
}

static bool add_struct(rc_typing *typing, rc_sketch *owner, block family, const column *first,
                       size_t instances)
{
    if ((mark_of(first) != '.' && family.count < 2) ||
        !have_distinct_names(typing->store, family.items, family.count))
        return false;
    rc_sketch_field *field = rc_field_add(typing->store, owner, first->head);
    field->type = rc_type_declare(typing->store, ROWCAST_STRUCT, field->words);
    field->type->is_optional = count_filled(family) < instances;
    add_fields(typing, field->type->sketch, family, count_filled(family));
    return true;
}

/** Adds one field for all the columns that share the head of `first`, if they can have one. */
static bool add_family(rc_typing *typing, rc_sketch *owner, block columns, const column *first,
                       size_t instances)
{
    block family = family_of(typing->store, columns, first);
    if (!family.count || !(first->number < 0 ? add_struct(typing, owner, family, first, instances)
                                             : add_numbered(typing, owner, family, first)))
        return false;
    for (size_t i = 0; i < columns.count; i++)
        columns.items[i].is_taken |= rc_names_match(columns.items[i].head, first->head);
    return true;
}

/** Columns with the very same name can only be a list. */
static bool add_repeated(rc_typing *typing, rc_sketch *owner, block columns, const column *first)
{
    block same = {.height = columns.height};
    for (size_t i = 0; i < columns.count; i++)
        if (rc_text_equal(columns.items[i].name, first->name))
            *RC_PUSH(typing->store, same) = columns.items[i];
    for (size_t i = 0; i < columns.count && same.count > 1; i++)
        columns.items[i].is_taken |= rc_text_equal(columns.items[i].name, first->name);
    return same.count > 1 &&
           add_plain(typing, owner, first->name, stacked(typing->store, same, 1), AS_LIST);
}

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns, size_t instances)
{
    for (size_t i = 0; i < columns.count; i++)
        split_name(typing->store, &columns.items[i]);
    for (size_t i = 0; i < columns.count; i++) {
        column *one = &columns.items[i];
        if (!one->is_taken && !add_repeated(typing, owner, columns, one) &&
            !add_family(typing, owner, columns, one, instances))
            add_plain(typing, owner, one->name, (block){one, 1, columns.height}, instances);
        one->is_taken = true;
    }
}

/* Whole grids ------------------------------------------------------------------------------ */

/** The columns that are read, down these rows. */
static block columns_of(rc_store *store, const rc_finding *grid, rc_data rows)
{
    bool by_position = grid->source.header == ROWCAST_NO_HEADER;
    block columns = {.height = rows.count};
    for (size_t i = 0; i < grid->width; i++) {
        const rc_heading *heading = &grid->headings[i];
        rc_text name =
            heading->name.length ? heading->name : rc_store_printf(store, "column %zu", i + 1);
        if (heading->name.length || by_position)
            *RC_PUSH(store, columns) =
                (column){name, heading, .cells = rc_data_new(store, rows.count).items};
    }
    for (size_t row = 0; row < rows.count; row++) {
        for (column *one = columns.items; one < columns.items + columns.count; one++) {
            const rc_datum *value =
                rc_row_value(rows.items[row], (size_t)(one->heading - grid->headings));
            bool is_spread = value && value->cell.merged & RC_MERGED_FROM_LEFT &&
                             one->heading->is_merged && !by_position;
            one->cells[row] = is_spread ? NULL : value;
        }
    }
    return columns;
}

static bool is_fresh(const rc_datum *cell)
{
    return cell && !(cell->cell.merged & RC_MERGED_FROM_ABOVE);
}

/** The run of columns that rows with no key fill, if the first column is like a key. */
static block find_continued(rc_store *store, block columns)
{
    column *all = columns.items;
    size_t from = columns.count;
    size_t to = 0;
    if (!columns.count || !columns.height || !all->cells[0] ||
        !rc_ends_in(rc_words_of(store, all->name), "id key name code"))
        return (block){0};
    for (size_t row = 0; row < columns.height; row++) {
        for (size_t i = 1; i < columns.count && !is_fresh(all->cells[row]); i++) {
            from = is_fresh(all[i].cells[row]) ? RC_MIN(from, i) : from;
            to = is_fresh(all[i].cells[row]) ? RC_MAX(to, i + 1) : to;
        }
    }
    if (from >= to)
        return (block){0};
    for (size_t i = 0; i < columns.count; i++)
        split_name(store, &all[i]);
    while (from > 1 && all[from].head.length && rc_text_equal(all[from - 1].head, all[from].head))
        from--;
    while (to < columns.count && all[to].head.length &&
           rc_text_equal(all[to].head, all[to - 1].head))
        to++;
    return (block){all + from, to - from, columns.height};
}

/** Adds all fields, if the records go on over several rows. */
static bool add_with_continued(rc_typing *typing, const rc_finding *grid, block columns)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    block run = find_continued(store, columns);
    if (!run.count)
        return false;
    const rc_datum **keys = columns.items->cells;
    block family = family_of(store, columns, run.items);
    bool is_dotted =
        family.count == run.count && run.items->number < 0 && mark_of(run.items) == '.';
    /* If they fill every other column, they may be records that lack their key. */
    if (!is_dotted && (!have_distinct_names(store, columns.items, columns.count) ||
                       (run.count + 1 == columns.count && !(keys[1] && keys[1]->cell.merged))))
        return false;

    rc_data rows = table->records;
    table->records = (rc_data){0};
    for (size_t i = 0; i < rows.count; i++)
        if (is_fresh(keys[i]))
            *RC_PUSH(store, table->records) = rows.items[i];
    block rest = columns_of(store, grid, table->records);
    size_t from = (size_t)(run.items - columns.items);
    rest.count -= run.count;
    memmove(rest.items + from, rest.items + from + run.count, (rest.count - from) * sizeof(column));
    add_fields(typing, table, rest, rest.height);

    rc_sketch_field *list = is_dotted ? add_list(typing, table, run.items->head, family)
                            : run.count > 1
                                ? add_list(typing, table, rc_text_of("entries"), run)
                                : add_plain(typing, table, run.items->name, run, AS_LIST);
    list->is_unspelled = !is_dotted && run.count > 1;
    list->is_multirow = true;
    return true;
}

void rc_type_rows(rc_typing *typing, const rc_finding *first)
{
    rc_sketch *table = typing->table;
    block columns = columns_of(typing->store, first, table->records);
    if (first->source.header != ROWCAST_NO_HEADER) {
        if (first->grid == RC_GRID_SQL || !add_with_continued(typing, first, columns))
            add_fields(typing, table, columns, columns.height);
        return;
    }
    for (column *one = columns.items; one < columns.items + columns.count; one++)
        add_plain(typing, table, one->name, (block){one, 1, columns.height}, columns.height)
            ->is_unspelled = true;
    /* The fields after one that is left out would go by the wrong positions. */
    table->is_unloadable = table->fields.count < columns.count;
}
