/* From a grid's columns to fields: dotted names are structs, numbered ones and extra rows lists. */
#include "infer/infer.h"
#include "record/route.h"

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
    size_t height;   /**< How many instances there are. */
    bool is_dense;   /**< Each is a record, even if all its cells are empty. */
    bool is_ordered; /**< The columns are fields by position. */
} block;

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns);

static rc_data values_of(rc_store *store, const rc_datum **cells, size_t height)
{
    size_t count = 0;
    for (size_t i = 0; i < height; i++)
        count += cells[i] != NULL;
    if (count == height)
        return (rc_data){cells, height};
    rc_data values = rc_data_new(store, count);
    for (size_t i = 0; i < height; i++)
        if (cells[i])
            values.items[values.count++] = cells[i];
    return values;
}

static bool has_value_at(block columns, size_t instance)
{
    for (size_t i = 0; i < columns.count; i++)
        if (columns.items[i].cells[instance])
            return true;
    return false;
}

static size_t count_instances(block columns)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.height; i++)
        count += columns.is_dense || has_value_at(columns, i);
    return count;
}

static block empty_like(block columns)
{
    return (block){.height = columns.height};
}

/** The cells of these columns, one below the other. */
static column stacked(rc_store *store, block columns)
{
    column whole = columns.items[0];
    whole.cells = RC_MAKE(store, const rc_datum *, columns.count *columns.height + 1);
    for (size_t i = 0; i < columns.count; i++)
        memcpy(whole.cells + i * columns.height, columns.items[i].cells,
               columns.height * sizeof *whole.cells);
    return whole;
}

/** Takes back a field with a cell that cannot be read, such as `#N/A`. */
static bool is_readable(rc_typing *typing, rc_sketch *owner, const rc_sketch_type *type,
                        rc_data values)
{
    for (size_t i = 0; i < values.count && typing->grid >= RC_GRID_SHEET; i++) {
        const char *why = rc_why_unreadable(type, values.items[i]);
        if (why) {
            rc_field_leave_out(typing, owner, why);
            return false;
        }
    }
    return true;
}

static void describe(rc_sketch_field *field, const column *one)
{
    field->doc = one->heading->caption;
    field->declared = one->heading->type;
}

static void add_plain(rc_typing *typing, rc_sketch *owner, const column *one, block columns,
                      size_t instances)
{
    rc_sketch_field *field = rc_field_add(typing->store, owner, one->name);
    rc_data values = values_of(typing->store, one->cells, columns.height);
    field->is_unspelled = columns.is_ordered;
    describe(field, one);
    field->type = rc_type_of_texts(typing, field, values);
    if (values.count < instances || !instances)
        rc_field_may_lack(field);
    is_readable(typing, owner, field->type, values);
}

/** A list whose elements are the instances of `parts`: scalars if that is one nameless column. */
static rc_sketch_field *add_list(rc_typing *typing, rc_sketch *owner, rc_text name, block parts)
{
    rc_store *store = typing->store;
    rc_sketch_field *field = rc_field_add(store, owner, name);
    rc_sketch_type *element;
    if (parts.items[0].name.length) {
        element = rc_type_declare(store, ROWCAST_STRUCT, name);
        add_fields(typing, element->sketch, parts);
    } else {
        describe(field, parts.items);
        element =
            rc_type_of_scalars(typing, field, values_of(store, parts.items->cells, parts.height));
        is_readable(typing, owner, element, element->values);
    }
    field->type = rc_type_new(store, ROWCAST_LIST, element);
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
static void split_name(rc_store *store, column *one)
{
    rc_text name = one->name;
    size_t length = 0;
    while (length < name.length && !strchr(".[", name.data[length]) &&
           !rc_is_digit(name.data[length]))
        length++;
    one->number = -1;
    one->head = one->rest = rc_text_of("");
    if (memchr(name.data, '@', name.length) || name.length > 128 || rc_is_path_mark(*name.data))
        return;
    if (length == name.length) {
        rc_text words = rc_words_of(store, name);
        if (words.length < 3 || !rc_word_is_in(rc_last_word(words), "x y z") ||
            rc_lower(name.data[length - 1]) != words.data[words.length - 1])
            return;
        length--;
    }
    rc_text rest = rc_text_after(name, length);
    while (rest.length && rc_is_path_mark(rest.data[0]))
        rest = rc_text_after(rest, 1);
    rc_text digits = rc_text_take_digits(&rest);
    if (digits.length > 4 || (!digits.length && (!rest.length || name.data[length] == '[')))
        return;
    for (size_t i = 0; i < digits.length; i++)
        one->number = 10 * RC_MAX(one->number, 0) + digits.data[i] - '0';
    one->head = without_punctuation((rc_text){name.data, length});
    one->rest = without_punctuation(rest);
}

static bool have_distinct_names(rc_store *store, block columns)
{
    rc_dict names = {0};
    for (size_t i = 0; i < columns.count; i++)
        rc_store_entry(store, &names, rc_store_fold(store, columns.items[i].name));
    return names.count == columns.count;
}

/** The columns that go on from the head of `first`, under the rest of their names. */
static block family_of(rc_store *store, block columns, const column *first)
{
    block family = empty_like(columns);
    for (size_t i = 0; i < columns.count && first->head.length; i++) {
        const column *other = &columns.items[i];
        if (rc_names_match(other->name, first->head))
            return empty_like(columns);
        if (!rc_names_match(other->head, first->head))
            continue;
        if (other->is_taken || (other->number < 0) != (first->number < 0))
            return empty_like(columns);
        column *part = RC_PUSH(store, family);
        *part = *other;
        part->name = other->rest;
    }
    return family;
}

static bool is_struct(rc_store *store, block family, const column *first)
{
    bool has_dot = first->name.data[first->head.length] == '.';
    return (has_dot || family.count >= 2) && have_distinct_names(store, family);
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

/** The columns of each element of a list, or none if the family is no list. */
static block *elements_of(rc_store *store, block family, const column *first, size_t *count)
{
    int64_t lowest = first->number;
    block *elements = RC_MAKE(store, block, family.count);
    *count = 0;
    for (size_t i = 0; i < family.count; i++) {
        size_t place = (size_t)(family.items[i].number - lowest);
        if (lowest > 1 || place >= family.count)
            return NULL;
        elements[place].height = family.height;
        *RC_PUSH(store, elements[place]) = family.items[i];
        *count = RC_MAX(*count, place + 1);
    }
    bool is_marked = first->name.data[first->head.length] == '[';
    if ((!is_marked && (*count < 2 || first->head.length < 3)) ||
        !have_distinct_names(store, elements[0]))
        return NULL;
    for (size_t place = 0; place < *count; place++) {
        if (elements[place].count != elements[0].count)
            return NULL;
        for (size_t i = 0; i < elements[0].count; i++)
            if (!are_alike(&elements[0].items[i], &elements[place].items[i], family.height) ||
                (elements[0].count > 1 && !elements[0].items[i].name.length))
                return NULL;
        /* A list closes its gaps, which would move a value to another number. */
        for (size_t i = 0; place && i < family.height; i++)
            if (has_value_at(elements[place], i) && !has_value_at(elements[place - 1], i))
                return NULL;
    }
    return elements;
}

static bool add_numbered(rc_typing *typing, rc_sketch *owner, block family, const column *first)
{
    rc_store *store = typing->store;
    size_t count;
    block *elements = elements_of(store, family, first, &count);
    if (!elements || !count || !elements[0].count)
        return false;
    block parts = {.height = count * family.height};
    for (size_t i = 0; i < elements[0].count; i++) {
        block same = empty_like(family);
        for (size_t place = 0; place < count; place++)
            *RC_PUSH(store, same) = elements[place].items[i];
        *RC_PUSH(store, parts) = stacked(store, same);
    }
    add_list(typing, owner, first->head, parts);
    return true;
}

/** Adds one field for all the columns that share the head of `first`, if they can have one. */
static bool add_family(rc_typing *typing, rc_sketch *owner, block columns, const column *first,
                       size_t instances)
{
    rc_store *store = typing->store;
    block family = family_of(store, columns, first);
    if (!family.count || (first->number < 0 ? !is_struct(store, family, first)
                                            : !add_numbered(typing, owner, family, first)))
        return false;
    if (first->number < 0) {
        rc_sketch_field *field = rc_field_add(store, owner, first->head);
        field->type = rc_type_declare(store, ROWCAST_STRUCT, first->head);
        add_fields(typing, field->type->sketch, family);
        if (count_instances(family) < instances)
            rc_field_may_lack(field);
    }
    for (size_t i = 0; i < columns.count; i++)
        columns.items[i].is_taken |= rc_names_match(columns.items[i].head, first->head);
    return true;
}

/** Columns with the very same name can only be a list. */
static bool add_repeated(rc_typing *typing, rc_sketch *owner, block columns, size_t first,
                         const rc_dict *repeats)
{
    rc_text name = columns.items[first].name;
    if (!rc_dict_get(repeats, name))
        return false;
    block same = empty_like(columns);
    *RC_PUSH(typing->store, same) = columns.items[first];
    for (size_t i = first + 1; i < columns.count; i++) {
        if (rc_text_equal(columns.items[i].name, name)) {
            *RC_PUSH(typing->store, same) = columns.items[i];
            columns.items[i].is_taken = true;
        }
    }
    column whole = stacked(typing->store, same);
    whole.name = rc_text_of("");
    add_list(typing, owner, name, (block){&whole, 1, .height = same.count * same.height});
    return true;
}

static void add_fields(rc_typing *typing, rc_sketch *owner, block columns)
{
    rc_store *store = typing->store;
    size_t instances = count_instances(columns);
    rc_dict seen = {0};
    rc_dict repeats = {0};
    for (size_t i = 0; i < columns.count && !columns.is_ordered; i++) {
        column *one = &columns.items[i];
        rc_dict_entry *entry = rc_store_entry(store, &seen, one->name);
        if (entry->value)
            rc_store_entry(store, &repeats, one->name)->value = one;
        entry->value = one;
        split_name(store, one);
    }
    for (size_t i = 0; i < columns.count; i++) {
        column *one = &columns.items[i];
        if (!one->is_taken &&
            (columns.is_ordered || (!add_repeated(typing, owner, columns, i, &repeats) &&
                                    !add_family(typing, owner, columns, one, instances))))
            add_plain(typing, owner, one, columns, instances);
        one->is_taken = true;
    }
}

/* Records of several rows ------------------------------------------------------------------ */

static bool is_fresh(const rc_datum *cell)
{
    return cell && !(cell->cell.merged & RC_MERGED_FROM_ABOVE);
}

/** Whether the family of `first` is `count` columns such as `drops.item` and `drops.chance`. */
static bool is_dotted(block family, size_t count, const column *first)
{
    return family.count == count && first->number < 0 &&
           first->name.data[first->head.length] == '.';
}

/** Finds the run of columns that rows with no key fill. False if the grid is not like that. */
static bool find_continued(rc_store *store, block columns, size_t *from, size_t *to)
{
    const column *key = columns.items;
    if (columns.count < 2 || !columns.height || !key->cells[0] ||
        !rc_word_is_in(rc_last_word(rc_words_of(store, key->name)), "id key name code"))
        return false;
    *from = columns.count;
    *to = 0;
    for (size_t row = 0; row < columns.height; row++) {
        for (size_t i = 1; i < columns.count && !is_fresh(key->cells[row]); i++) {
            *from = is_fresh(columns.items[i].cells[row]) ? RC_MIN(*from, i) : *from;
            *to = is_fresh(columns.items[i].cells[row]) ? RC_MAX(*to, i + 1) : *to;
        }
    }
    if (*from >= *to)
        return false;
    for (size_t i = 0; i < columns.count; i++)
        split_name(store, &columns.items[i]);
    const column *items = columns.items;
    while (*from > 1 && items[*from].head.length &&
           rc_text_equal(items[*from - 1].head, items[*from].head))
        --*from;
    while (*to < columns.count && items[*to].head.length &&
           rc_text_equal(items[*to].head, items[*to - 1].head))
        ++*to;
    if (is_dotted(family_of(store, columns, &items[*from]), *to - *from, &items[*from]))
        return true;
    /* If they fill every other column, they may be records that lack their key. */
    return have_distinct_names(store, columns) &&
           (*to - *from + 1 < columns.count || (key->cells[1] && key->cells[1]->cell.merged));
}

static bool add_with_continued(rc_typing *typing, block columns)
{
    rc_store *store = typing->store;
    size_t from;
    size_t to;
    if (!find_continued(store, columns, &from, &to))
        return false;
    block rest = {.is_dense = true};
    for (size_t i = 0; i < columns.count; i++) {
        if (i >= from && i < to)
            continue;
        column *kept = RC_PUSH(store, rest);
        *kept = columns.items[i];
        kept->cells = RC_MAKE(store, const rc_datum *, columns.height);
        rest.height = 0;
        for (size_t row = 0; row < columns.height; row++)
            if (is_fresh(columns.items[0].cells[row]))
                kept->cells[rest.height++] = columns.items[i].cells[row];
    }
    typing->table->record_count = rest.height;
    block parts = {columns.items + from, to - from, .height = columns.height};
    block family = family_of(store, columns, parts.items);
    rc_text name = parts.items[0].name;
    bool has_head = is_dotted(family, parts.count, parts.items);
    add_fields(typing, typing->table, rest);
    if (has_head)
        name = parts.items[0].head;
    else if (parts.count == 1)
        parts.items[0].name = rc_text_of("");
    else
        name = rc_text_of("entries");
    rc_sketch_field *field = add_list(typing, typing->table, name, has_head ? family : parts);
    field->is_unspelled = !has_head && parts.count > 1;
    field->is_multirow = true;
    return true;
}

void rc_type_rows(rc_typing *typing, const rc_finding *all)
{
    rc_store *store = typing->store;
    rc_data rows = all->records;
    block columns = {.height = rows.count, .is_dense = true};
    columns.is_ordered = all->source.header == ROWCAST_NO_HEADER;
    size_t *places = RC_MAKE(store, size_t, all->width + 1);
    for (size_t i = 0; i < all->width; i++) {
        const rc_heading *heading = &all->headings[i];
        if (!heading->name.length && !columns.is_ordered)
            continue;
        places[columns.count] = i;
        rc_text name = heading->name.length
                           ? heading->name
                           : rc_text_of(rc_store_printf(store, "column %zu", i + 1));
        *RC_PUSH(store, columns) =
            (column){name, heading, .cells = rc_data_new(store, rows.count).items};
    }
    for (size_t row = 0; row < rows.count; row++) {
        for (size_t i = 0; i < columns.count; i++) {
            const rc_datum *value = rc_row_value(rows.items[row], places[i]);
            bool is_spread = value && value->cell.merged & RC_MERGED_FROM_LEFT &&
                             all->headings[places[i]].is_merged && !columns.is_ordered;
            columns.items[i].cells[row] = is_spread ? NULL : value;
        }
    }
    if (all->grid == RC_GRID_SQL || columns.is_ordered || !add_with_continued(typing, columns))
        add_fields(typing, typing->table, columns);
}
