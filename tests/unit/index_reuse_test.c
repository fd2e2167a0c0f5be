/* Indexes that are shared with an earlier version, or amended from it, against fresh ones. */
#include "index_sample.h"

/** A copy with a few rows removed, added and swapped; with `repeats`, one repeated. */
static sample *edited(const sample *s, size_t edits, bool repeats)
{
    sample *next = test_keep(malloc(sizeof *next));
    size_t size = (s->count + STRANGERS) * sizeof(record);
    *next = *s;
    next->rows = memcpy(test_keep(malloc(size + edits * sizeof(record))), s->rows, size);
    for (size_t i = 0; i < edits; i++) {
        record *row = &next->rows[test_random_below(&next->random, next->count - 1)];
        size_t after = (size_t)(next->rows + next->count + STRANGERS - row);
        if (i % 3 == 0) {
            next->count++;
            memmove(row + 1, row, after * sizeof *row);
            *row = s->rows[s->count + i];
        } else if (i % 3 == 1) {
            next->count--;
            memmove(row, row + 1, (after - 1) * sizeof *row);
        } else {
            record swapped = *row;
            *row = next->rows[i];
            next->rows[i] = swapped;
        }
    }
    if (repeats)
        next->rows[next->count / 2] = edits ? s->rows[s->count] : next->rows[7];
    return next;
}

static void count_clash(void *count, size_t first, size_t row)
{
    *(size_t *)count += first < row;
}

static bool are_ordered_alike(const rc_table *first, const rc_table *second)
{
    const rc_sections *a = &rc_index_at(first, ORDERED)->sections;
    const rc_sections *b = &rc_index_at(second, ORDERED)->sections;
    size_t groups = a->header->count;
    return groups == b->header->count &&
           memcmp(a->words, b->words, groups * a->header->word_count * sizeof *a->words) == 0 &&
           memcmp(a->starts, b->starts, (groups + 1) * sizeof *a->starts) == 0 &&
           memcmp(a->positions, b->positions, a->starts[groups] * sizeof *a->positions) == 0;
}

static void compare_with_a_fresh_build(sample *s, const rc_table *earlier, size_t repeats)
{
    rc_table *fresh = built_table(s);
    rc_table *table = table_of(s, NULL);
    table->earlier = earlier;
    size_t heard = 0;
    ck_assert(rc_index_build(table, RC_KEY_INDEX, count_clash, &heard) && build_all(table));
    ck_assert_uint_eq(heard, repeats);
    size_t wrong = 0;
    for (size_t row = 0; row < s->count + STRANGERS; row++)
        wrong +=
            rc_index_find_like(table, &s->rows[row]) != rc_index_find_like(fresh, &s->rows[row]);
    for (size_t row = 0; row < earlier->view.count; row++)
        wrong += rc_index_find_like(table, rc_table_row(earlier, row)) !=
                 rc_index_find_like(fresh, rc_table_row(earlier, row));
    ck_assert_uint_eq(wrong, 0);
    ck_assert(are_ordered_alike(table, fresh));
    ck_assert_str_eq(wrong_query(s, table, 3), "");
    rc_table_drop(table);
    rc_table_drop(fresh);
}

START_TEST(an_earlier_version_gives_the_same_answers_as_a_fresh_build)
{
    static const size_t parts[][2] = {{TEXT}, {MAYBE_TEXT}, {I64}, {BY_I64}, {TEXT, F64}};
    for (size_t n = 0; n < RC_COUNT(parts); n++) {
        sample *s = new_sample(n, SCATTERED, 9000, parts[n], parts[n][1] ? 2 : 1);
        s->rows[7].maybe_text = s->rows[7].text;
        rc_table *earlier = built_table(s);
        for (size_t edits = 0; edits < 12; edits += 1 + edits)
            compare_with_a_fresh_build(edited(s, edits, false), earlier, 0);
        compare_with_a_fresh_build(edited(s, 0, true), earlier, 1);
        compare_with_a_fresh_build(edited(s, 1, true), earlier, 1);
        compare_with_a_fresh_build(new_sample(n + 9, SCATTERED, 9000, s->fields, s->part_count),
                                   earlier, 0);
        rc_table_drop(earlier);
    }
}
END_TEST

START_TEST(the_same_keys_share_an_index_and_a_few_others_keep_its_cells)
{
    sample *s = new_sample(1, SCATTERED, 9001, &(size_t){TEXT}, 1);
    rc_table *earlier = built_table(s);
    sample *next = edited(s, 0, false);
    next->rows[5].text = test_format("%s", s->rows[5].text);
    rc_table *table = table_of(next, NULL);
    table->earlier = earlier;
    ck_assert(build_all(table));
    for (size_t i = RC_KEY_INDEX; i != 2; i++)
        ck_assert_ptr_eq(header_of(table, i), header_of(earlier, i));

    table->view.count = next->count += 10;
    ck_assert(build_all(table));
    ck_assert_uint_eq(header_of(table, UNIQUE)->slot_count, header_of(earlier, UNIQUE)->slot_count);
    rc_table_drop(earlier);
    ck_assert_ptr_eq(rowcast_table_find_string(&table->view, next->rows[9005].text),
                     &next->rows[9005]);
    rc_table_drop(table);
}
END_TEST

/** Whether the key of each row and stranger has the same matches in both. */
static bool match_alike(const sample *s, const rc_table *table, const rc_table *fresh)
{
    bool alike = true;
    for (size_t row = 0; row < s->count + STRANGERS; row++) {
        rowcast_key key[MAX_PARTS] = {{0}};
        if (!key_of(s, row, key))
            continue;
        rowcast_matches a = rowcast_table_match(&table->view, ORDERED, key);
        rowcast_matches b = rowcast_table_match(&fresh->view, ORDERED, key);
        alike &= a.count == b.count && (!a.count || *a.positions == *b.positions);
    }
    return alike;
}

START_TEST(an_index_that_is_amended_again_and_again_stays_as_a_fresh_one)
{
    size_t amended = 0;
    for (size_t n = 0; n < SAMPLES; n += 2) {
        sample *s = nth_sample(n, 400);
        s->info.key.field_count = 0;
        rc_table *earlier = built_table(s);
        for (size_t round = 0; round < 5; round++) {
            /* Rows come, go or move; or two get the values of another, old or new. */
            s = edited(s, round % 2 ? 0 : round / 2 + 1, false);
            for (size_t i = 0; round % 2 && i < 2; i++)
                s->rows[test_random_below(&s->random, s->count)] = s->rows[s->count + 5 - 9 * i];
            rc_table *table = table_of(s, NULL);
            rc_table *fresh = built_table(s);
            table->earlier = earlier;
            ck_assert(rc_index_build(table, ORDERED, NULL, NULL));
            rc_table_drop(earlier);
            ck_assert_msg(are_ordered_alike(table, fresh) && match_alike(s, table, fresh),
                          "round %zu of sample %zu", round, n);
            rc_buffer bytes = {0};
            rc_index_write(&bytes, table, ORDERED);
            ck_assert(rc_text_equal((rc_text){bytes.data, bytes.size}, bytes_of(fresh, ORDERED)));
            amended += rc_index_at(table, ORDERED)->blob->is_amended;
            rc_buffer_free(&bytes);
            rc_table_drop(fresh);
            earlier = table;
        }
        rc_table_drop(earlier);
    }
    ck_assert_uint_gt(amended, SAMPLES);
}
END_TEST

START_TEST(an_amended_map_is_written_as_a_new_one_unless_memory_runs_out)
{
    sample *s = new_sample(1, SCATTERED, 200, &(size_t){TEXT}, 1);
    sample *next = edited(s, 3, false);
    rc_table *earlier = built_table(s);
    rc_table *fresh = built_table(next);
    test_allocator allocator = {.failed = true};
    for (size_t fail_at = 1; allocator.failed; fail_at++) {
        test_allocator_init(&allocator, fail_at);
        rc_heap *heap = NULL;
        rc_table *table = rc_heap_new(&allocator.hooks, &heap) ? table_of(next, heap) : NULL;
        rc_buffer bytes = {.heap = heap};
        if (table)
            table->earlier = earlier;
        for (size_t i = RC_KEY_INDEX; i != 2 && table && rc_index_build(table, i, NULL, NULL);
             i++) {
            ck_assert(allocator.failed || rc_index_at(table, i)->blob->is_amended);
            bytes.size = 0;
            rc_index_write(&bytes, table, i);
            rc_text written = {bytes.data, bytes.size};
            ck_assert(bytes.failed ? allocator.failed : rc_text_equal(written, bytes_of(fresh, i)));
        }
        rc_buffer_free(&bytes);
        rc_table_drop(table);
        rc_heap_drop(heap);
        ck_assert_uint_eq(allocator.blocks, 0);
    }
    rc_table_drop(fresh);
    rc_table_drop(earlier);
}
END_TEST

/** A copy in which one stretch of `pool` has come in, or some rows have gone, moved or changed. */
static sample *spliced(const sample *s, const sample *pool)
{
    sample *next = test_keep(malloc(sizeof *next));
    *next = *s;
    size_t length = 1 + test_random_below(&next->random, 1 + s->count / 40);
    size_t at = test_random_below(&next->random, s->count - length + 1);
    size_t to = test_random_below(&next->random, s->count - length + 1);
    const record *fresh = pool->rows + test_random_below(&next->random, pool->count - length);
    const record *sources[] = {fresh, fresh, s->rows + at, s->rows + to, NULL};
    size_t how = test_random_below(&next->random, RC_COUNT(sources));
    size_t size = (s->count + STRANGERS) * sizeof(record);
    record *rows = memcpy(test_keep(malloc(size + length * sizeof *rows)), s->rows, size);
    if (how != 0) {
        next->count -= length;
        memmove(rows + at, rows + at + length, (next->count + STRANGERS - at) * sizeof *rows);
    }
    if (sources[how]) {
        memmove(rows + to + length, rows + to, (next->count + STRANGERS - to) * sizeof *rows);
        memcpy(rows + to, sources[how], length * sizeof *rows);
        next->count += length;
    }
    next->rows = rows;
    return next;
}

static void compare_versions(const sample *s, const rc_table *table, const rc_table *fresh)
{
    size_t wrong = 0;
    for (size_t row = 0; row < s->count + STRANGERS; row++) {
        rowcast_key key[MAX_PARTS] = {{0}};
        wrong += key_of(s, row, key) && rowcast_table_find_unique(&table->view, UNIQUE, key) !=
                                            rowcast_table_find_unique(&fresh->view, UNIQUE, key);
    }
    ck_assert(!wrong && are_ordered_alike(table, fresh) && match_alike(s, table, fresh));
}

/** How many rows clash under one index, as it is built. */
static size_t build_counting(rc_table *table, size_t index)
{
    size_t count = 0;
    ck_assert(rc_index_build(table, index, count_clash, &count));
    return count;
}

/** Gives how many indexes were amended. The key, by which rows are traced, is another field. */
static size_t splice_often(size_t n, size_t count, size_t rounds)
{
    static const size_t key_field = I64;
    const sample *pool = nth_sample(n, 2 * count);
    sample *s = nth_sample(n, count);
    s->info.key = (rowcast_index_info){&key_field, 1, true};
    rc_table *earlier = NULL;
    bool may_serve[3] = {false};
    size_t amended = 0;
    for (size_t round = 0; round <= rounds; round++, s = spliced(s, pool)) {
        rc_table *table = table_of(s, NULL);
        rc_table *fresh = table_of(s, NULL);
        for (size_t i = RC_KEY_INDEX; i != 2; i++) {
            table->earlier = may_serve[i + 1] ? earlier : NULL;
            size_t clashes = build_counting(table, i);
            ck_assert_uint_eq(clashes, build_counting(fresh, i));
            may_serve[i + 1] = !clashes;
            amended += rc_index_at(table, i)->blob->is_amended;
        }
        rc_table_drop(earlier);
        compare_versions(s, table, fresh);
        rc_table_drop(fresh);
        earlier = table;
    }
    rc_table_drop(earlier);
    return amended;
}

START_TEST(stretches_of_rows_may_come_go_move_and_repeat)
{
    size_t amended = 0;
    for (size_t n = 0; n < SAMPLES; n++)
        amended += splice_often(n, 150, 8);
    ck_assert_uint_gt(amended, 2 * SAMPLES);
    /* Maps of strings and of an `@index` have another form above this size. */
    ck_assert_uint_gt(splice_often(TEXT * SPREADS + SCATTERED, RC_SMALL_MAP, 8), 4);
    ck_assert_uint_gt(splice_often(U64 * SPREADS + SCATTERED, RC_SMALL_MAP, 8), 4);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("index_reuse", an_earlier_version_gives_the_same_answers_as_a_fresh_build,
                      the_same_keys_share_an_index_and_a_few_others_keep_its_cells,
                      an_index_that_is_amended_again_and_again_stays_as_a_fresh_one,
                      an_amended_map_is_written_as_a_new_one_unless_memory_runs_out,
                      stretches_of_rows_may_come_go_move_and_repeat);
}
