/* For index tests: seeded random tables, and the plain scan that queries must agree with. */
#ifndef TESTS_INDEX_SAMPLE_H
#define TESTS_INDEX_SAMPLE_H

#include <stdlib.h>

#include "record/value.h"
#include "support/support.h"
#include "table/index_state.h"

typedef struct record {
    int64_t i64;
    uint64_t u64;
    double f64;
    const char *text;
    const char *maybe_text;
    const struct record *by_i64;
    const struct record *by_text;
    int32_t i32;
    float f32;
    struct {
        bool present;
        int32_t value;
    } maybe_i32;
    uint32_t u32;
    int16_t i16;
    uint16_t u16;
    int8_t i8;
    uint8_t rank;
} record;

enum {
    I64,
    U64,
    F64,
    TEXT,
    MAYBE_TEXT,
    BY_I64,
    BY_TEXT,
    I32,
    F32,
    MAYBE_I32,
    I16,
    RANK,
    I8,
    U16,
    U32,
    FIELDS
};

#define SCALAR(kind) (&rc_scalar_types[ROWCAST_##kind])
#define FIELD(member, of)                                                                          \
    {                                                                                              \
        .name = #member, .type = (of), .offset = offsetof(record, member)                          \
    }

static const rowcast_type record_type;
static const rowcast_type rank_type = {.kind = ROWCAST_ENUM, .element = SCALAR(U8)};
static const rowcast_type maybe_text = {.kind = ROWCAST_OPTIONAL, .element = SCALAR(STRING)};
static const rowcast_type maybe_i32 = {
    .kind = ROWCAST_OPTIONAL, .element = SCALAR(I32), .value_offset = 4};
static const rowcast_type by_i64 = {.kind = ROWCAST_REF, .element = &record_type, .target = I64};
static const rowcast_type by_text = {.kind = ROWCAST_REF, .element = &record_type, .target = TEXT};
static const rowcast_type maybe_by_text = {.kind = ROWCAST_OPTIONAL, .element = &by_text};
static const rowcast_field fields[FIELDS] = {
    FIELD(i64, SCALAR(I64)),        FIELD(u64, SCALAR(U64)),        FIELD(f64, SCALAR(F64)),
    FIELD(text, SCALAR(STRING)),    FIELD(maybe_text, &maybe_text), FIELD(by_i64, &by_i64),
    FIELD(by_text, &maybe_by_text), FIELD(i32, SCALAR(I32)),        FIELD(f32, SCALAR(F32)),
    FIELD(maybe_i32, &maybe_i32),   FIELD(i16, SCALAR(I16)),        FIELD(rank, &rank_type),
    FIELD(i8, SCALAR(I8)),          FIELD(u16, SCALAR(U16)),        FIELD(u32, SCALAR(U32))};
static const rowcast_type record_type = {
    .kind = ROWCAST_STRUCT, .size = sizeof(record), .fields = fields, .field_count = FIELDS};

typedef enum spread { RUN, DENSE, FEW, BLOCKS, CLUSTERED, SCATTERED, EXTREME, SPREADS } spread;

enum { UNIQUE, ORDERED, MAX_PARTS = 3 };

/** A table whose key, `@unique` and `@index` all span the same fields. */
typedef struct sample {
    test_random random;
    spread spread;
    size_t fields[MAX_PARTS];
    size_t part_count;
    rowcast_index_info indexes[2];
    rowcast_table_info info;
    record *rows; /**< `count` rows, and then some more to take keys from. */
    size_t count;
} sample;

enum { STRANGERS = 20 };

static int64_t draw(sample *s, size_t row)
{
    static const int64_t ends[] = {INT64_MIN, INT64_MIN + 1, -1, 0, 1, INT64_MAX - 1, INT64_MAX};
    int64_t small = (int64_t)test_random_below(&s->random, 2 * s->count + 1);
    switch (s->spread) {
    case RUN: return (int64_t)row - 7;
    case DENSE: return small - 20;
    case FEW: return small % 5 * 3 - 6;
    case BLOCKS: return (int64_t)(row / 50 * 100000 + row % 50);
    case CLUSTERED: return (small % 7 - 2) * 100000 + small / 7;
    case SCATTERED: return (int64_t)test_random_next(&s->random);
    default: return ends[small % 7];
    }
}

static const char *draw_text(sample *s, size_t row)
{
    static const char *const starts[] = {"", "\xC3\xA9", "item_00",
                                         "a long start that many share "};
    int64_t value = draw(s, row);
    return value ? test_format("%s%lld", starts[value & 3], (long long)value) : "";
}

static sample *new_sample(uint64_t seed, spread how, size_t count, const size_t *parts,
                          size_t part_count)
{
    sample *s = test_keep(calloc(1, sizeof *s));
    *s = (sample){.random = {seed}, .spread = how, .part_count = part_count, .count = count};
    memcpy(s->fields, parts, part_count * sizeof *parts);
    s->indexes[UNIQUE] = (rowcast_index_info){s->fields, part_count, true};
    s->indexes[ORDERED] = (rowcast_index_info){s->fields, part_count, false};
    s->info = (rowcast_table_info){
        .type = &record_type, .key = s->indexes[UNIQUE], .indexes = s->indexes, .index_count = 2};
    s->rows = test_keep(calloc(count + STRANGERS, sizeof(record)));
    for (size_t i = 0; i < count + STRANGERS; i++) {
        bool present = i >= count || test_random_below(&s->random, 4);
        int64_t real = draw(s, i) % 1000000;
        s->rows[i] = (record){.f64 = real == 0 && i % 2 ? -0.0 : (double)real / 4,
                              .f32 = real == 0 && i % 2 ? -0.0F : (float)real / 8,
                              .by_i64 = &s->rows[i],
                              .by_text = present ? &s->rows[i / 2] : NULL};
        record *row = &s->rows[i];
        row->i64 = draw(s, i);
        row->u64 = (uint64_t)draw(s, i);
        row->i32 = (int32_t)draw(s, i);
        row->i16 = (int16_t)draw(s, i);
        row->rank = (uint8_t)draw(s, i);
        row->i8 = (int8_t)row->i64;
        row->u16 = (uint16_t)row->i64;
        row->u32 = (uint32_t)row->i64;
        row->maybe_i32.present = present;
        row->maybe_i32.value = row->i32;
        row->text = draw_text(s, i);
        row->maybe_text = present ? row->text : NULL;
    }
    return s;
}

/** Goes through every single field and spread, and then through random keys of several fields. */
static sample *nth_sample(size_t n, size_t count)
{
    test_random random = {n};
    size_t parts[MAX_PARTS] = {n / SPREADS % FIELDS, test_random_below(&random, FIELDS),
                               test_random_below(&random, FIELDS)};
    return new_sample(n, (spread)(n % SPREADS), count, parts, n / SPREADS / FIELDS % MAX_PARTS + 1);
}

#define SAMPLES ((size_t)SPREADS * FIELDS * MAX_PARTS)

static rc_table *table_of(const sample *s, rc_heap *heap)
{
    rc_table *table = rc_table_new(heap, &s->info);
    if (table) {
        table->view.rows = s->rows;
        table->view.count = s->count;
    }
    return table;
}

static bool build_all(rc_table *table)
{
    return rc_index_build(table, RC_KEY_INDEX, NULL, NULL) &&
           rc_index_build(table, UNIQUE, NULL, NULL) && rc_index_build(table, ORDERED, NULL, NULL);
}

static rc_table *built_table(const sample *s)
{
    rc_table *table = table_of(s, NULL);
    ck_assert(table && build_all(table));
    return table;
}

static rc_text bytes_of(const rc_table *table, size_t index)
{
    const rc_sections *sections = &rc_index_at(table, index)->sections;
    return (rc_text){(const char *)sections->header, sections->size};
}

static const rc_blob_header *header_of(const rc_table *table, size_t index)
{
    return rc_index_at(table, index)->sections.header;
}

/* The plain scan ---------------------------------------------------------------------------- */

static bool key_of(const sample *s, size_t row, rowcast_key *key)
{
    for (size_t i = 0; i < s->part_count; i++) {
        const rowcast_field *field = &fields[s->fields[i]];
        if (!rc_key_load(field->type, (const char *)&s->rows[row] + field->offset, &key[i]))
            return false;
    }
    return true;
}

static const rowcast_type *part_type(const sample *s, size_t part)
{
    return rc_key_type(fields[s->fields[part]].type);
}

static int compare(const sample *s, const rowcast_key *a, const rowcast_key *b, size_t part_count)
{
    int order = 0;
    for (size_t i = 0; i < part_count && !order; i++)
        order = rc_key_compare(part_type(s, i), a[i], b[i]);
    return order;
}

static bool is_between(const sample *s, size_t row, const rowcast_key *low, const rowcast_key *high)
{
    rowcast_key key[MAX_PARTS] = {{0}};
    return key_of(s, row, key) && compare(s, key, low, s->part_count) >= 0 &&
           compare(s, key, high, s->part_count) <= 0;
}

static const record *scan_first(const sample *s, const rowcast_key *key)
{
    for (size_t row = 0; row < s->count; row++) {
        if (is_between(s, row, key, key))
            return &s->rows[row];
    }
    return NULL;
}

static const record *scan_nearest(const sample *s, const rowcast_key *key)
{
    size_t last = s->part_count - 1;
    const rowcast_type *type = part_type(s, last);
    const record *rows[2] = {NULL, NULL}; /* Below, and at or above. */
    rowcast_key values[2] = {{0}, {0}};
    for (size_t row = 0; row < s->count; row++) {
        rowcast_key own[MAX_PARTS];
        if (!key_of(s, row, own) || compare(s, own, key, last))
            continue;
        bool above = rc_key_compare(type, own[last], key[last]) >= 0;
        if (!rows[above] || rc_key_compare(type, own[last], values[above]) * (above ? -1 : 1) > 0) {
            rows[above] = &s->rows[row];
            values[above] = own[last];
        }
    }
    if (!rows[0] || !rows[1] || type->kind == ROWCAST_STRING)
        return rows[1] ? rows[1] : rows[0];
    if (type->kind == ROWCAST_F32 || type->kind == ROWCAST_F64)
        return rows[key[last].real - values[0].real > values[1].real - key[last].real];
    uint64_t at = (uint64_t)key[last].integer;
    return rows[at - (uint64_t)values[0].integer > (uint64_t)values[1].integer - at];
}

static bool are_all_between(const sample *s, rowcast_matches matches, const rowcast_key *low,
                            const rowcast_key *high)
{
    size_t count = 0;
    for (size_t row = 0; row < s->count; row++)
        count += is_between(s, row, low, high);
    bool right = matches.rows == s->rows && matches.count == count;
    for (size_t i = 0; right && i < count; i++) {
        rowcast_key keys[2][MAX_PARTS];
        right = is_between(s, matches.positions[i], low, high);
        if (right && i && key_of(s, matches.positions[i - 1], keys[0]) &&
            key_of(s, matches.positions[i], keys[1])) {
            int order = compare(s, keys[0], keys[1], s->part_count);
            right = order < 0 || (order == 0 && matches.positions[i - 1] < matches.positions[i]);
        }
    }
    return right;
}

/** Gives the row that the key comes from, which may be one that is not in the table. */
static size_t draw_key(sample *s, rowcast_key *key)
{
    for (;;) {
        bool stranger = test_random_below(&s->random, 3) == 0;
        size_t row = stranger ? s->count + test_random_below(&s->random, STRANGERS)
                              : test_random_below(&s->random, s->count + 1);
        if (key_of(s, row, key))
            return row;
    }
}

/** Names the first query that disagrees with the scan, or gives "". */
static const char *wrong_query(sample *s, const rc_table *table, int tries)
{
    const rowcast_table *view = &table->view;
    rowcast_kind kind = s->part_count == 1 ? rc_storage_kind(part_type(s, 0)) : ROWCAST_STRUCT;
    while (tries--) {
        rowcast_key key[MAX_PARTS] = {{0}};
        rowcast_key high[MAX_PARTS];
        const record *like = &s->rows[draw_key(s, key)];
        draw_key(s, high);
        const record *first = scan_first(s, key);
        if (rowcast_table_find(view, key) != first || rc_index_find_like(table, like) != first ||
            (kind == ROWCAST_STRING && rowcast_table_find_string(view, key->text) != first) ||
            (rc_is_integer_kind(kind) && rowcast_table_find_int(view, key->integer) != first))
            return "find";
        if (rowcast_table_find_unique(view, UNIQUE, key) != first)
            return "unique";
        if (!are_all_between(s, rowcast_table_match(view, ORDERED, key), key, key))
            return "match";
        if (!are_all_between(s, rowcast_table_range(view, ORDERED, key, high), key, high))
            return "range";
        if (rowcast_table_nearest(view, ORDERED, key) != scan_nearest(s, key))
            return "nearest";
    }
    return "";
}

#endif
