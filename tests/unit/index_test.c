/* Key maps and secondary indexes, against a plain scan of seeded random tables. */
#include <math.h>
#include <stdlib.h>

#include "support/support.h"
#include "table/index_blob.h"
#include "table/key_map.h"
#include "table/key_mix.h"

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
    int16_t i16;
    uint8_t rank;
} record;

enum { I64, U64, F64, TEXT, MAYBE_TEXT, BY_I64, BY_TEXT, I32, F32, MAYBE_I32, I16, RANK, FIELDS };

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
    FIELD(maybe_i32, &maybe_i32),   FIELD(i16, SCALAR(I16)),        FIELD(rank, &rank_type)};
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
    rowcast_key key[MAX_PARTS];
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
        rowcast_key key[MAX_PARTS];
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

static const rc_blob_header *header_of(const rc_table *table, size_t index)
{
    return (const void *)rc_index_bytes(table, index).data;
}

static char *copy_of(rc_text bytes)
{
    return memcpy(test_keep(malloc(bytes.length)), bytes.data, bytes.length);
}

/* Tests ------------------------------------------------------------------------------------- */

START_TEST(queries_agree_with_a_plain_scan)
{
    static const size_t counts[] = {0, 1, 2, 9, 150, 1500};
    for (size_t n = 0; n < SAMPLES; n++) {
        for (size_t i = 0; i < RC_COUNT(counts); i++) {
            sample *s = nth_sample(n, counts[i]);
            rc_table *table = built_table(s);
            const char *wrong = wrong_query(s, table, counts[i] > 200 ? 6 : 25);
            ck_assert_msg(!*wrong, "%s in sample %zu of %zu rows", wrong, n, counts[i]);
            rc_table_drop(table);
        }
    }
}
END_TEST

START_TEST(the_form_of_a_key_map_suits_its_keys)
{
    static const struct {
        spread spread;
        rc_map_kind kind;
        size_t most_bytes;
    } cases[] = {{RUN, RC_MAP_RUN, 64},
                 {DENSE, RC_MAP_DIRECT, 41000},
                 {BLOCKS, RC_MAP_PAGED, 2000},
                 {CLUSTERED, RC_MAP_PAGED, 41000},
                 {SCATTERED, RC_MAP_HASHED, 46000}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rc_table *table = built_table(new_sample(1, cases[i].spread, 5000, &(size_t){I64}, 1));
        ck_assert_uint_eq(header_of(table, RC_KEY_INDEX)->kind, cases[i].kind);
        ck_assert_uint_le(rc_index_bytes(table, RC_KEY_INDEX).length, cases[i].most_bytes);
        rc_table_drop(table);
    }
}
END_TEST

typedef struct clashes {
    const sample *sample;
    size_t next; /**< The rows before it are accounted for. */
    size_t faults;
} clashes;

static const record *first_like(const sample *s, size_t row)
{
    rowcast_key key[MAX_PARTS];
    return key_of(s, row, key) ? scan_first(s, key) : &s->rows[row];
}

static void expect_no_clash_before(clashes *heard, size_t end)
{
    for (; heard->next < end; heard->next++)
        heard->faults +=
            first_like(heard->sample, heard->next) != &heard->sample->rows[heard->next];
}

static void hear_clash(void *context, size_t first, size_t row)
{
    clashes *heard = context;
    expect_no_clash_before(heard, row);
    heard->faults += row != heard->next++ || first == row ||
                     first_like(heard->sample, row) != &heard->sample->rows[first];
}

static size_t wrong_clashes(const sample *s, rc_table *table)
{
    clashes heard = {s, 0, 0};
    ck_assert(rc_index_build(table, RC_KEY_INDEX, hear_clash, &heard));
    expect_no_clash_before(&heard, s->count);
    return heard.faults;
}

START_TEST(each_clash_is_heard_once_and_in_order)
{
    for (size_t n = 0; n < SAMPLES; n++) {
        sample *s = nth_sample(n, 140);
        rc_table *table = table_of(s, NULL);
        ck_assert_msg(!wrong_clashes(s, table), "sample %zu", n);
        rc_table_drop(table);
    }
}
END_TEST

START_TEST(keys_chosen_to_collide_get_other_seeds)
{
    sample *s = new_sample(1, SCATTERED, 600, &(size_t){U64}, 1);
    for (size_t row = 0; row < s->count; row++) {
        while (rc_mix_word(RC_MIX_SEED_1, RC_MIX_SEED_0, s->rows[row].u64) >> 56)
            s->rows[row].u64 = test_random_next(&s->random);
        if (row % 10 == 9)
            s->rows[row].u64 = s->rows[row / 2].u64;
    }
    rc_table *table = built_table(s);
    ck_assert_uint_eq(wrong_clashes(s, table), 0);
    ck_assert_uint_ne(header_of(table, RC_KEY_INDEX)->seeds[0], RC_MIX_SEED_0);
    ck_assert_str_eq(wrong_query(s, table, 200), "");
    rc_table_drop(table);
}
END_TEST

START_TEST(hashes_keep_the_values_that_snapshots_hold)
{
    static const char text[] = "The same on every machine, for ever";
    uint64_t hash = rc_mix_word(RC_MIX_SEED_1, RC_MIX_SEED_0, 1007);
    for (size_t length = 0; length < sizeof text; length++)
        hash = rc_mix_text(hash, RC_MIX_SEED_0, test_format("%.*s", (int)length, text), length);
    ck_assert_uint_eq(hash, 5362627117382460951U);
}
END_TEST

START_TEST(the_same_keys_give_the_same_bytes)
{
    for (size_t n = 0; n < SAMPLES; n++) {
        rc_table *a = built_table(nth_sample(n, 100));
        rc_table *b = built_table(nth_sample(n, 100));
        for (size_t i = RC_KEY_INDEX; i != 2; i++)
            ck_assert(rc_text_equal(rc_index_bytes(a, i), rc_index_bytes(b, i)));
        rc_table_drop(a);
        rc_table_drop(b);
    }
}
END_TEST

START_TEST(adopted_and_shared_indexes_outlast_their_source)
{
    for (size_t n = 0; n < SAMPLES; n++) {
        sample *s = nth_sample(n, n % 5 ? 120 : 0);
        rc_table *built = built_table(s);
        rc_table *adopter = table_of(s, NULL);
        rc_table *sharer = table_of(s, NULL);
        rc_table *copier = table_of(s, NULL);
        char *copies[3];
        for (size_t i = RC_KEY_INDEX; i != 2; i++) {
            rc_text bytes = rc_index_bytes(built, i);
            copies[i + 1] = copy_of(bytes);
            ck_assert(rc_index_adopt(adopter, i, (rc_text){copies[i + 1], bytes.length}));
            ck_assert(rc_index_share(sharer, i, built) && rc_index_share(copier, i, adopter));
            ck_assert_ptr_eq(rc_index_bytes(sharer, i).data, bytes.data);
        }
        rc_table_drop(built);
        ck_assert_str_eq(wrong_query(s, adopter, 10), "");
        for (size_t i = RC_KEY_INDEX; i != 2; i++)
            memset(copies[i + 1], 0, rc_index_bytes(adopter, i).length);
        rc_table_drop(adopter);
        ck_assert_str_eq(wrong_query(s, sharer, 10), "");
        ck_assert_str_eq(wrong_query(s, copier, 10), "");
        rc_table_drop(sharer);
        rc_table_drop(copier);
    }
}
END_TEST

static bool is_row_or_null(const sample *s, const record *found)
{
    return !found || (found >= s->rows && found < s->rows + s->count);
}

static bool are_rows(const sample *s, rowcast_matches matches)
{
    bool right = true;
    for (size_t i = 0; i < matches.count; i++)
        right &= matches.positions[i] < s->count;
    return right;
}

static bool gives_only_rows(sample *s, const rowcast_table *view)
{
    bool right = true;
    for (int i = 0; i < 12; i++) {
        rowcast_key key[MAX_PARTS];
        rowcast_key high[MAX_PARTS];
        draw_key(s, key);
        draw_key(s, high);
        right &= is_row_or_null(s, rowcast_table_find(view, key)) &&
                 is_row_or_null(s, rowcast_table_nearest(view, ORDERED, key)) &&
                 are_rows(s, rowcast_table_match(view, ORDERED, key)) &&
                 are_rows(s, rowcast_table_range(view, ORDERED, key, high));
    }
    return right;
}

/** Changes a few words, half of them in the header, to values that are often nearly right. */
static void damage(test_random *random, uint32_t *words, size_t count)
{
    for (uint64_t left = test_random_below(random, 3) + 1; left; left--) {
        uint32_t *word =
            &words[test_random_below(random, test_random_below(random, 2) ? 16 : count)];
        const uint32_t values[] = {0,
                                   *word + 1,
                                   *word - 1,
                                   UINT32_MAX,
                                   (uint32_t)test_random_below(random, 70),
                                   (uint32_t)test_random_next(random)};
        *word = values[test_random_below(random, RC_COUNT(values))];
    }
}

/** Cuts or pads damaged bytes to the size that their header asks for, if that is small. */
static rc_text mend_size(rc_text bytes)
{
    const rc_blob_header *header = (const void *)bytes.data;
    if ((header->count | header->page_count | header->slot_count | header->bucket_count |
         header->spelling_count | header->word_count | header->head_count |
         header->position_count) > 4096)
        return bytes;
    rc_blob *blob = rc_blob_new(NULL, header);
    size_t size = blob->sections.size;
    rc_blob_drop(blob);
    return (rc_text){memcpy(test_keep(calloc(1, size)), bytes.data, RC_MIN(size, bytes.length)),
                     size};
}

START_TEST(damaged_bytes_are_refused_or_give_only_rows)
{
    size_t adopted = 0;
    size_t tries = 0;
    for (size_t n = 0; n < SAMPLES; n++) {
        sample *s = nth_sample(n, 60);
        rc_table *built = built_table(s);
        rc_table *table = table_of(s, NULL);
        bool right = true;
        for (int i = 0; i < 80; i++, tries++) {
            size_t index = i % 4 ? ORDERED : RC_KEY_INDEX;
            rc_text bytes = rc_index_bytes(built, index);
            bytes.data = copy_of(bytes);
            damage(&s->random, rc_pointer_load(&bytes.data), bytes.length / 4);
            if (rc_index_adopt(table, index, mend_size(bytes))) {
                adopted++;
                right &= gives_only_rows(s, &table->view);
            }
        }
        ck_assert_msg(right, "sample %zu", n);
        rc_table_drop(built);
        rc_table_drop(table);
    }
    ck_assert(adopted > tries / 10 && adopted < tries - tries / 10);
}
END_TEST

START_TEST(bytes_of_another_index_or_length_are_refused)
{
    rc_table *numbers = built_table(new_sample(1, DENSE, 50, &(size_t){I32}, 1));
    rc_table *fewer = built_table(new_sample(1, DENSE, 20, &(size_t){I32}, 1));
    rc_table *texts = built_table(new_sample(1, DENSE, 50, &(size_t){TEXT}, 1));
    for (size_t i = RC_KEY_INDEX; i != 2; i++) {
        rc_text bytes = rc_index_bytes(numbers, i);
        ck_assert(!rc_index_adopt(texts, i, bytes) && !rc_index_adopt(fewer, i, bytes));
        ck_assert(!rc_index_adopt(numbers, i == ORDERED ? UNIQUE : ORDERED, bytes));
        while (bytes.length--)
            ck_assert(!rc_index_adopt(numbers, i, bytes));
    }
    rc_table_drop(numbers);
    rc_table_drop(fewer);
    rc_table_drop(texts);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    for (size_t n = 0; n < SAMPLES; n += 3) {
        sample *s = nth_sample(n, 120);
        test_allocator allocator = {.failed = true};
        for (size_t fail_at = 1; allocator.failed; fail_at++) {
            test_allocator_init(&allocator, fail_at);
            rc_heap *heap = NULL;
            rc_table *table = rc_heap_new(&allocator.hooks, &heap) ? table_of(s, heap) : NULL;
            bool built = table && build_all(table);
            size_t calls = allocator.calls;
            ck_assert(built != allocator.failed);
            ck_assert(!table || gives_only_rows(s, &table->view));
            ck_assert_uint_eq(allocator.calls, calls);
            rc_table_drop(table);
            rc_heap_drop(heap);
            ck_assert_uint_eq(allocator.blocks, 0);
        }
    }
}
END_TEST

START_TEST(strings_that_repeat_one_letter_are_told_apart)
{
    /* With and without spellings. */
    static const size_t counts[] = {100, 9000};
    for (size_t i = 0; i < RC_COUNT(counts); i++) {
        sample *s = new_sample(1, RUN, counts[i], &(size_t){TEXT}, 1);
        for (int length = 0; length < 100; length++)
            s->rows[length].text = test_format("%*s", length, "");
        rc_table *table = built_table(s);
        size_t found = 0;
        for (size_t row = 0; row < s->count; row++)
            found += rowcast_table_find_string(&table->view, s->rows[row].text) == &s->rows[row];
        ck_assert_uint_eq(found, s->count);
        ck_assert_str_eq(wrong_query(s, table, 20), "");
        rc_table_drop(table);
    }
}
END_TEST

START_TEST(the_empty_table_finds_nothing)
{
    const rowcast_table *view = &rc_empty_table.view;
    rowcast_key key = {.integer = 0};
    ck_assert(!rowcast_table_find_int(view, 0) && !rowcast_table_find_string(view, ""));
    ck_assert(!rowcast_table_find(view, &key) && !rowcast_table_find_unique(view, 0, &key));
    ck_assert(!rowcast_table_nearest(view, 0, &key) && !rc_index_find_like(&rc_empty_table, &key));
    ck_assert_uint_eq(rowcast_table_match(view, 0, &key).count, 0);
    ck_assert_uint_eq(rowcast_table_range(view, 0, &key, &key).count, 0);
}
END_TEST

START_TEST(a_null_string_or_a_nan_finds_nothing)
{
    const size_t parts[] = {TEXT, F64};
    const rowcast_key keys[] = {{.text = NULL}, {.real = NAN}};
    for (size_t i = 0; i < RC_COUNT(parts); i++) {
        sample *s = new_sample(1, DENSE, 50, &parts[i], 1);
        rc_table *table = built_table(s);
        rowcast_key low;
        draw_key(s, &low);
        ck_assert(!rowcast_table_find(&table->view, &keys[i]));
        ck_assert(!rowcast_table_find_string(&table->view, NULL));
        ck_assert(!rowcast_table_nearest(&table->view, ORDERED, &keys[i]));
        ck_assert_uint_eq(rowcast_table_match(&table->view, ORDERED, &keys[i]).count, 0);
        ck_assert_uint_eq(rowcast_table_range(&table->view, ORDERED, &low, &keys[i]).count, 0);
        rc_table_drop(table);
    }
}
END_TEST

START_TEST(the_nearest_float_is_exact_where_distances_round_alike)
{
    sample *s = new_sample(1, DENSE, 2, &(size_t){F64}, 1);
    s->rows[0].f64 = -1e30;
    s->rows[1].f64 = 1e30;
    rc_table *table = built_table(s);
    const double keys[] = {-INFINITY, -1, 0, 1, INFINITY};
    for (size_t i = 0; i < RC_COUNT(keys); i++) {
        rowcast_key key = {.real = keys[i]};
        ck_assert_ptr_eq(rowcast_table_nearest(&table->view, ORDERED, &key), &s->rows[keys[i] > 0]);
    }
    rc_table_drop(table);
}
END_TEST

START_TEST(a_map_finds_the_entries_that_a_scan_does)
{
    const size_t parts[] = {I64, U64, TEXT, RANK};
    for (size_t n = 0; n < RC_COUNT(parts) * SPREADS; n++) {
        sample *s = new_sample(n, (spread)(n % SPREADS), 40, &parts[n / SPREADS], 1);
        const rowcast_type entry = {.size = sizeof(record), .fields = &fields[s->fields[0]]};
        const rowcast_type map = {.kind = ROWCAST_MAP, .element = &entry};
        rowcast_key a;
        rowcast_key b;
        for (size_t i = 0; i < s->count * s->count; i++) {
            size_t row = i % (s->count - 1);
            if (key_of(s, row, &a) && key_of(s, row + 1, &b) && compare(s, &a, &b, 1) > 0) {
                record moved = s->rows[row];
                s->rows[row] = s->rows[row + 1];
                s->rows[row + 1] = moved;
            }
        }
        for (int i = 0; i < 50; i++) {
            draw_key(s, &a);
            const record *found = rowcast_map_find(&map, s->rows, s->count, a);
            ck_assert(found ? is_between(s, (size_t)(found - s->rows), &a, &a)
                            : !scan_first(s, &a));
        }
        ck_assert_ptr_null(rowcast_map_find(&map, NULL, 0, a));
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "index", queries_agree_with_a_plain_scan, the_form_of_a_key_map_suits_its_keys,
        each_clash_is_heard_once_and_in_order, keys_chosen_to_collide_get_other_seeds,
        hashes_keep_the_values_that_snapshots_hold, the_same_keys_give_the_same_bytes,
        adopted_and_shared_indexes_outlast_their_source,
        damaged_bytes_are_refused_or_give_only_rows, bytes_of_another_index_or_length_are_refused,
        each_allocation_may_fail, strings_that_repeat_one_letter_are_told_apart,
        the_empty_table_finds_nothing, a_null_string_or_a_nan_finds_nothing,
        the_nearest_float_is_exact_where_distances_round_alike,
        a_map_finds_the_entries_that_a_scan_does);
}
