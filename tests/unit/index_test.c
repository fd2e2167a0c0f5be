/* Key maps and secondary indexes, against a plain scan of seeded random tables. */
#include <math.h>

#include "index_sample.h"

static char *copy_of(rc_text bytes)
{
    return memcpy(test_keep(malloc(bytes.length)), bytes.data, bytes.length);
}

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
                 {SCATTERED, RC_MAP_HASHED, 81000}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rc_table *table = built_table(new_sample(1, cases[i].spread, 5000, &(size_t){I64}, 1));
        ck_assert_uint_eq(header_of(table, RC_KEY_INDEX)->kind, cases[i].kind);
        ck_assert_uint_le(bytes_of(table, RC_KEY_INDEX).length, cases[i].most_bytes);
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
    rowcast_key key[MAX_PARTS] = {{0}};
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
        while (RC_MIX_SEED_1 * s->rows[row].u64 >> 56)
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

START_TEST(strings_chosen_to_collide_get_other_seeds)
{
    sample *s = new_sample(1, SCATTERED, 300, &(size_t){MAYBE_TEXT}, 1);
    for (size_t row = 0, number = 0; row < s->count; row++) {
        char text[24];
        size_t length;
        do
            length = (size_t)snprintf(text, sizeof text, "key %zu", number++);
        while (rc_mix_text(RC_MIX_SEED_1, RC_MIX_SEED_0, text, length) >> 57);
        s->rows[row].maybe_text = row % 5 ? test_format("%s", text) : NULL;
    }
    rc_table *table = built_table(s);
    ck_assert_uint_ne(header_of(table, RC_KEY_INDEX)->seeds[0], RC_MIX_SEED_0);
    ck_assert_str_eq(wrong_query(s, table, 100), "");
    rc_table_drop(table);
}
END_TEST

START_TEST(a_search_reads_no_more_of_a_long_key_than_of_its_own)
{
    sample *s = new_sample(1, RUN, 1, &(size_t){TEXT}, 1);
    const char *sought = "a key that is too long to have a spelling";
    s->rows[0].text = sought;
    rc_table *table = built_table(s);
    /* In its cell there is now a key with no end, past which a sanitizer lets nothing read. */
    s->rows[0].text = memset(test_keep(malloc(64)), 'a', 64);
    ck_assert_ptr_null(rowcast_table_find_string(&table->view, sought));
    rc_table_drop(table);
}
END_TEST

START_TEST(hashes_keep_the_values_that_snapshots_hold)
{
    static const char text[] = "The same on every machine, for ever";
    uint64_t hash = rc_mix_word(RC_MIX_SEED_1, RC_MIX_SEED_0, 1007);
    for (size_t length = 0; length < sizeof text; length++)
        hash = rc_mix_text(hash, RC_MIX_SEED_0, test_format("%.*s", (int)length, text), length);
    ck_assert_uint_eq(hash, 3746676169597023487U);
}
END_TEST

START_TEST(the_same_keys_give_the_same_bytes)
{
    for (size_t n = 0; n < SAMPLES; n++) {
        rc_table *a = built_table(nth_sample(n, 100));
        rc_table *b = built_table(nth_sample(n, 100));
        for (size_t i = RC_KEY_INDEX; i != 2; i++)
            ck_assert(rc_text_equal(bytes_of(a, i), bytes_of(b, i)));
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
        ck_assert(rc_indexes_share(sharer, built));
        for (size_t i = RC_KEY_INDEX; i != 2; i++) {
            rc_text bytes = bytes_of(built, i);
            ck_assert(rc_index_adopt(adopter, i, (rc_text){copy_of(bytes), bytes.length}));
            ck_assert_ptr_eq(bytes_of(sharer, i).data, bytes.data);
        }
        rc_table_drop(built);
        ck_assert_str_eq(wrong_query(s, adopter, 10), "");
        rc_table_drop(adopter);
        ck_assert_str_eq(wrong_query(s, sharer, 10), "");
        rc_table_drop(sharer);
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
        rowcast_key key[MAX_PARTS] = {{0}};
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
    if ((header->count | header->page_count | header->slot_count | header->spelling_count |
         header->word_count | header->position_count) > 4096)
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
            rc_text bytes = bytes_of(built, index);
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
        rc_text bytes = bytes_of(numbers, i);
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
    const size_t parts[] = {TEXT, BY_TEXT, TEXT, F64};
    const rowcast_key keys[] = {{.text = NULL}, {.text = NULL}, {.text = NULL}, {.real = NAN}};
    for (size_t i = 0; i < RC_COUNT(parts); i++) {
        sample *s = new_sample(1, DENSE, i == 2 ? 9000 : 50, &parts[i], 1);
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
        if (s->fields[0] == TEXT)
            ck_assert(!rowcast_map_find(&map, s->rows, s->count, (rowcast_key){.text = NULL}));
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "index", queries_agree_with_a_plain_scan, the_form_of_a_key_map_suits_its_keys,
        each_clash_is_heard_once_and_in_order, keys_chosen_to_collide_get_other_seeds,
        strings_chosen_to_collide_get_other_seeds,
        a_search_reads_no_more_of_a_long_key_than_of_its_own,
        hashes_keep_the_values_that_snapshots_hold, the_same_keys_give_the_same_bytes,
        adopted_and_shared_indexes_outlast_their_source,
        damaged_bytes_are_refused_or_give_only_rows, bytes_of_another_index_or_length_are_refused,
        each_allocation_may_fail, strings_that_repeat_one_letter_are_told_apart,
        the_empty_table_finds_nothing, a_null_string_or_a_nan_finds_nothing,
        the_nearest_float_is_exact_where_distances_round_alike,
        a_map_finds_the_entries_that_a_scan_does);
}
