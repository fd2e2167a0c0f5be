/* A reload shares or amends the key maps of the version before. They must answer as new ones do. */
#include <pthread.h>
#include <rowcast/live.h>
#include <rowcast/snapshot.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/support.h"
#include "table/index_state.h"
#include "test.rowcast.h"

/** Each number stands for an id, a code or an alias. */
typedef struct row {
    unsigned id;
    unsigned code;
    unsigned alias; /**< Absent if it is a multiple of 4. */
    unsigned level;
} row;

enum { MOST_ROWS = 9000, SLOTS = 40 };

typedef struct model {
    test_random random;
    row rows[MOST_ROWS];
    size_t count;
    unsigned unused; /**< No number from here on has been drawn. */
} model;

static int64_t code_of(unsigned number)
{
    return (int64_t)(number * UINT64_C(0x9E3779B97F4A7C15) >> 1);
}

static size_t below(model *m, size_t limit)
{
    return (size_t)test_random_below(&m->random, limit);
}

static row new_row(model *m)
{
    unsigned number = m->unused++;
    return (row){number, number, number, (unsigned)below(m, 9)};
}

static void write_item(FILE *file, row each)
{
    (void)fprintf(file, "item %u\t%lld\t", each.id, (long long)code_of(each.code));
    if (each.alias % 4)
        (void)fprintf(file, "alias %u", each.alias);
    (void)fprintf(file, "\tgroup %u\t%u\n", each.level % 3, each.level);
}

static void write_items(const char *path, const row *rows, size_t count)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs("id\tcode\talias\tgroup\tlevel\n", file) >= 0);
    for (size_t i = 0; i < count; i++)
        write_item(file, rows[i]);
    ck_assert_int_eq(fclose(file), 0);
}

/** The items below SLOTS are never removed, but the spares may be. */
static void write_slots(model *m)
{
    FILE *file = fopen("data/slots.tsv", "wb");
    ck_assert(file && fputs("item\tplace\tspare\n", file) >= 0);
    size_t odd = below(m, SLOTS);
    for (unsigned i = 0; i < SLOTS; i++)
        (void)fprintf(file, "item %u\t%d\t%lld\n", i, i == odd, (long long)code_of(SLOTS + i));
    ck_assert_int_eq(fclose(file), 0);
}

static model *enter_model(uint64_t seed, size_t count)
{
    model *m = test_keep(calloc(1, sizeof *m));
    m->random.state = seed;
    while (m->count < count)
        m->rows[m->count++] = new_row(m);
    ck_assert_int_eq(chdir(test_folder()), 0);
    test_write(".", "data/readme.md", "");
    test_write(".", "dlc/items.tsv", "id\tlevel\nitem 1\t50\n");
    write_items("data/items.tsv", m->rows, m->count);
    write_slots(m);
    return m;
}

static void edit(model *m)
{
    row *at = &m->rows[below(m, m->count)];
    row *other = &m->rows[below(m, m->count)];
    size_t after = (size_t)(m->rows + m->count - at);
    row was = *at;
    switch (below(m, 8)) {
    case 0:
        memmove(at + 1, at, after * sizeof *at);
        *at = new_row(m);
        m->count++;
        break;
    case 1:
        if (at->id >= SLOTS) {
            memmove(at, at + 1, (after - 1) * sizeof *at);
            m->count--;
        }
        break;
    case 2: at->id = at->id >= SLOTS ? m->unused++ : at->id; break;
    case 3: at->code = m->unused++; break;
    case 4: at->alias = m->unused++; break;
    case 5: at->level++; break;
    case 6:
        at->code = other->code;
        other->code = was.code;
        break;
    default:
        *at = *other;
        *other = was;
        break;
    }
}

/** Writes the items with a fault: an old or a new value twice. */
static void write_broken_items(model *m)
{
    row *at = &m->rows[below(m, m->count / 2)];
    row *other = &m->rows[m->count / 2 + below(m, m->count / 2)];
    row were[] = {*at, *other};
    switch (below(m, 4)) {
    case 0: at->id = other->id; break;
    case 1: other->code = at->code; break;
    case 2: at->code = other->code = m->unused++; break;
    default: at->alias = other->alias = m->unused++ | 1; break;
    }
    write_items("data/items.tsv", m->rows, m->count);
    *at = were[0];
    *other = were[1];
}

/** The package adds a record and deletes one. */
static void write_package(model *m)
{
    unsigned added = m->unused++;
    unsigned deleted = m->rows[below(m, m->count)].id;
    test_write(".", "dlc/items.tsv",
               test_format("id\tcode\tgroup\tlevel\t_delete\nitem %u\t%lld\tnew\t3\t\n"
                           "item %u\t\t\t\t%s\n",
                           added, (long long)code_of(added), deleted,
                           deleted >= SLOTS ? "true" : ""));
}

/* Answers ---------------------------------------------------------------------------------- */

static uint64_t add_item(uint64_t sum, const rowcast_db *db, const test_item *item)
{
    return sum * 31 + (item ? (uint64_t)(item - test_item_all(db).items) + 1 : 0);
}

static uint64_t add_slot(uint64_t sum, const rowcast_db *db, const test_slot *slot)
{
    sum = sum * 31 + (slot ? (uint64_t)(slot - test_slot_all(db).items) + 1 : 0);
    return slot ? add_item(add_item(sum, db, slot->item), db, slot->spare) : sum;
}

static uint64_t add_matches(uint64_t sum, const rowcast_db *db, test_item_matches matches)
{
    for (size_t i = 0; i < matches.count; i++)
        sum = add_item(sum, db, test_item_match(matches, i));
    return add_item(sum, db, NULL);
}

/** Stands for the rows that each query finds, for every value that there has ever been. */
static uint64_t answers_of(const rowcast_db *db, unsigned numbers)
{
    uint64_t sum = 0;
    for (unsigned number = 0; number < numbers; number++) {
        char text[32];
        (void)snprintf(text, sizeof text, "alias %u", number);
        sum = add_item(sum, db, test_item_by_alias(db, text));
        (void)snprintf(text, sizeof text, "item %u", number);
        sum = add_item(sum, db, test_item_get(db, text));
        sum = add_item(sum, db, test_item_by_code(db, code_of(number)));
        sum = add_slot(sum, db, test_slot_get(db, text, 0));
        sum = add_slot(sum, db, test_slot_get(db, text, 1));
        sum = add_slot(sum, db, test_slot_by_spare(db, code_of(number)));
    }
    sum = add_matches(sum, db, test_item_by_group(db, "group 1"));
    sum = add_matches(sum, db, test_item_by_group_range(db, "group 1", "new"));
    sum = add_matches(sum, db, test_item_by_level(db, 3));
    return add_matches(sum, db, test_item_by_level_range(db, 4, 50));
}

static void assert_same_snapshot(const rowcast_db *db, const rowcast_db *fresh, unsigned numbers)
{
    ck_assert_int_eq(rowcast_bake(db, "live.rcs", NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_bake(fresh, "fresh.rcs", NULL), ROWCAST_OK);
    size_t sizes[2];
    const char *bytes[] = {test_read("live.rcs", &sizes[0]), test_read("fresh.rcs", &sizes[1])};
    ck_assert(sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0);
    for (int map = 0; map <= 1; map++) {
        rowcast_db *baked;
        rowcast_options options = {.map = map};
        ck_assert_int_eq(rowcast_open(&test_schema, "live.rcs", &options, &baked, NULL),
                         ROWCAST_OK);
        ck_assert(answers_of(baked, numbers) == answers_of(db, numbers));
        rowcast_close(baked);
    }
}

static const rc_blob *key_map_of(const rowcast_db *db)
{
    return rc_index_at((const rc_table *)db->tables[TEST_TABLE_ITEM], RC_KEY_INDEX)->blob;
}

/** A version that another thread looks through and lets go, while the next one is made. */
typedef struct reader {
    pthread_t thread;
    rowcast_db *db;
    unsigned numbers;
    uint64_t answers;
} reader;

static void *read_and_close(void *shared)
{
    reader *self = shared;
    self->answers = answers_of(self->db, self->numbers);
    rowcast_close(self->db);
    return NULL;
}

/* Tests ------------------------------------------------------------------------------------ */

static const char *take_text(rowcast_report *report)
{
    const char *text = test_report_text(report);
    rowcast_report_free(report);
    return text;
}

/** Makes a few edits, and reloads, mounts or unmounts. Returns what a plain open gives. */
static rowcast_db *change(model *m, rowcast_live *live, bool *is_mounted)
{
    for (size_t count = below(m, 4); count--;)
        edit(m);
    if (below(m, 6) == 0)
        write_broken_items(m);
    else
        write_items("data/items.tsv", m->rows, m->count);
    if (below(m, 4) == 0)
        write_slots(m);
    if (below(m, 3) == 0)
        write_package(m);
    bool wants_package = *is_mounted != (below(m, 5) == 0);
    rowcast_options options = {.packages = (const char *[]){"dlc"}, .package_count = wants_package};
    rowcast_db *fresh;
    rowcast_report *expected;
    rowcast_report *report;
    rowcast_status status = rowcast_open(&test_schema, "data", &options, &fresh, &expected);
    ck_assert_int_eq(status, wants_package == *is_mounted ? rowcast_live_reload(live, &report)
                             : wants_package              ? rowcast_live_mount(live, "dlc", &report)
                                             : rowcast_live_unmount(live, "dlc", &report));
    const char *text = take_text(report);
    ck_assert_msg(strcmp(text, take_text(expected)) == 0, "the reload said: %.500s", text);
    *is_mounted = fresh ? wants_package : *is_mounted;
    return fresh;
}

static void compare_with_opens(uint64_t seed, size_t count, int rounds)
{
    model *m = enter_model(seed, count);
    rowcast_live *live;
    ck_assert_int_eq(rowcast_live_open(&test_schema, "data", NULL, &live, NULL), ROWCAST_OK);
    bool is_mounted = false;
    int amended = 0;
    int failed = 0;
    for (int round = 0; round < rounds; round++) {
        reader old = {.db = (rowcast_db *)rowcast_live_acquire(live), .numbers = m->unused};
        uint64_t old_answers = answers_of(old.db, old.numbers);
        ck_assert_int_eq(pthread_create(&old.thread, NULL, read_and_close, &old), 0);
        rowcast_db *fresh = change(m, live, &is_mounted);
        ck_assert(pthread_join(old.thread, NULL) == 0 && old.answers == old_answers);
        failed += !fresh;
        if (!fresh)
            continue;
        const rowcast_db *db = rowcast_live_acquire(live);
        ck_assert_msg(answers_of(db, m->unused) == answers_of(fresh, m->unused), "round %d", round);
        if (key_map_of(db)->is_amended && amended++ % 32 == 0)
            assert_same_snapshot(db, fresh, m->unused);
        rowcast_live_release(live, db);
        rowcast_close(fresh);
    }
    ck_assert_int_gt(amended, rounds / 3);
    ck_assert_int_gt(failed, 0);
    rowcast_live_close(live);
}

START_TEST(after_any_edits_a_version_answers_and_bakes_as_an_open_does)
{
    compare_with_opens(1, 300, 200);
}
END_TEST

START_TEST(a_large_version_answers_and_bakes_as_an_open_does)
{
    compare_with_opens(2, 8192, 12);
}
END_TEST

/** How many cells a search for a missing key looks at, in all homes together. */
static size_t search_length(const rowcast_db *db)
{
    const rc_sections *map = &key_map_of(db)->sections;
    size_t length = 0;
    for (size_t i = 0, run = 0; i < map->header->slot_count; i++) {
        run = map->slots[i] == RC_EMPTY_CELL ? 0 : run + 1;
        length += 1 + run;
    }
    return length;
}

START_TEST(searches_stay_short_and_memory_flat_while_keys_come_and_go)
{
    model *m = enter_model(3, 8500);
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_options options = {.allocator = &allocator.hooks};
    rowcast_live *live;
    ck_assert_int_eq(rowcast_live_open(&test_schema, "data", &options, &live, NULL), ROWCAST_OK);
    size_t first_length = 0;
    size_t first_bytes = 0;
    for (int round = 0; round < 60; round++) {
        size_t begin = 2 * SLOTS + below(m, m->count - 2 * SLOTS - 250);
        for (size_t i = begin; round && i < begin + 250; i++)
            m->rows[i] = new_row(m);
        write_items("data/items.tsv", m->rows, m->count);
        ck_assert_int_eq(rowcast_live_reload(live, NULL), ROWCAST_OK);
        const rowcast_db *db = rowcast_live_acquire(live);
        first_length = round ? first_length : search_length(db);
        first_bytes = round > 1 ? first_bytes : allocator.bytes;
        ck_assert_uint_le(search_length(db), first_length + first_length / 20);
        ck_assert_uint_le(allocator.bytes, first_bytes + first_bytes / 4);
        rowcast_live_release(live, db);
    }
    rowcast_live_close(live);
    ck_assert_uint_eq(allocator.blocks, 0);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("live_keys", after_any_edits_a_version_answers_and_bakes_as_an_open_does,
                      a_large_version_answers_and_bakes_as_an_open_does,
                      searches_stay_short_and_memory_flat_while_keys_come_and_go);
}
