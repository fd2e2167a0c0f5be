/* Snapshots give back what was baked, and nothing that they hold can crash their reader. */
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "snapshot/image.h"
#include "snapshot/pools.h"
#include "snapshot_sample.h"

static const rowcast_options plain = ROWCAST_OPTIONS_INIT;

static const char *bake_sample(void)
{
    return bake(open_or_fail(FIXTURES "/data", plain));
}

static void assert_same_files(const char *left, const char *right)
{
    baked a = read_baked(left);
    baked b = read_baked(right);
    ck_assert(a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0);
}

static void assert_refused(baked file, const char *reason)
{
    rowcast_report *report;
    ck_assert_ptr_null(open_bytes(file, &report));
    ASSERT_CONTAINS(test_report_text(report), reason);
    rowcast_report_free(report);
}

static void assert_refused_when_mended(baked file, const char *reason)
{
    mend(file, (size_t)header_of(file)->body_end);
    assert_refused(file, reason);
}

/** A record of a snapshot, with its pointers as they are stored. */
static void *stored_row(baked file, size_t table, size_t row)
{
    const rc_pool_entry *rows = (rc_pool_entry *)section_of(file, RC_SECTION_POOLS).bytes + table;
    return file.bytes + rows->offset + row * rows->stride;
}

START_TEST(read_or_mapped_it_has_the_records_and_indexes_that_were_baked)
{
    const char *folders[] = {FIXTURES "/data", many_monsters(12000, 12), many_monsters(3, 30000)};
    for (size_t i = 0; i < RC_COUNT(folders); i++) {
        rowcast_db *source = open_or_fail(folders[i], plain);
        const char *path = bake(rowcast_retain(source));
        /* The second mapping cannot have the address that the first took. */
        rowcast_db *dbs[] = {open_or_fail(path, (rowcast_options){.threads = 1}),
                             open_or_fail(path, (rowcast_options){.threads = 4}),
                             open_or_fail(path, (rowcast_options){.map = true, .threads = 4}),
                             open_or_fail(path, (rowcast_options){.map = true, .threads = 4})};
        ck_assert(is_usable(dbs[3], true));
        assert_same_files(path, bake(rowcast_retain(dbs[3])));
        for (size_t j = 0; j < RC_COUNT(dbs); j++) {
            assert_same_records(source, dbs[j]);
            rowcast_close(dbs[j]);
        }
        rowcast_close(source);
    }
}
END_TEST

/** Of the mapping that holds `address`: the KiB that this process has copied for itself. */
static long copied_kib(const void *address)
{
    FILE *maps = fopen("/proc/self/smaps", "r");
    bool inside = false;
    long copied = -1;
    for (char line[4400], *end; copied < 0 && fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoull(line, &end, 16);
        if (*end == '-')
            inside =
                start <= (uintptr_t)address && (uintptr_t)address < strtoull(end + 1, NULL, 16);
        else if (inside && strncmp(line, "Anonymous:", 10) == 0)
            copied = strtol(line + 10, NULL, 10);
    }
    (void)fclose(maps);
    return copied;
}

START_TEST(a_mapping_copies_no_page_or_only_those_with_pointers)
{
    const char *folder = many_monsters(1, 0);
    rc_buffer hints = {0};
    rc_buffer_puts(&hints, "text\n");
    for (int i = 0; i < 4096; i++)
        rc_buffer_printf(&hints, "hint %01000d\n", i);
    test_write(folder, "hint.tsv", rc_buffer_text(&hints));
    rc_buffer_free(&hints);
    const char *path = bake(open_or_fail(folder, plain));
    uint64_t address = header_of(read_baked(path))->address;
    rowcast_db *dbs[2];
    for (size_t i = 0; i < RC_COUNT(dbs); i++) {
        dbs[i] = open_or_fail(path, (rowcast_options){.map = true});
        const kinds_item *first = kinds_item_all(dbs[i]).items;
        /* A sanitizer may have taken the address. */
        if ((uintptr_t)first == address + sizeof(rc_snapshot_header))
            ck_assert(i == 0 && copied_kib(first) == 0);
        else
            ck_assert(copied_kib(first) >= 16 && copied_kib(first) < 400);
    }
    rowcast_close(dbs[0]);
    rowcast_close(dbs[1]);
}
END_TEST

static void *allocate_dirty(void *user, size_t size)
{
    (void)user;
    return memset(malloc(size), 0xA5, size);
}

static void *reallocate(void *user, void *block, size_t size)
{
    (void)user;
    return realloc(block, size);
}

static void release(void *user, void *block)
{
    (void)user;
    free(block);
}

START_TEST(the_bytes_depend_on_the_records_alone)
{
    rowcast_allocator dirty = {allocate_dirty, reallocate, release, NULL};
    rowcast_options other = {.threads = 3, .lazy = true, .allocator = &dirty};
    const char *folder = many_monsters(100, 3);
    assert_same_files(bake(open_or_fail(folder, plain)), bake(open_or_fail(folder, other)));
}
END_TEST

START_TEST(a_lazy_db_with_a_fault_is_not_baked)
{
    const char *folder = many_monsters(2, 0);
    test_write(folder, "unused.tsv", "id\nx\n");
    rowcast_db *db = open_or_fail(folder, (rowcast_options){.lazy = true});
    const char *path = test_format("%s/a.rcs", folder);
    rowcast_report *report;
    ck_assert_int_eq(rowcast_bake(db, path, &report), ROWCAST_ERROR_DATA);
    ASSERT_CONTAINS(test_report_text(report), "unused.tsv:2");
    ck_assert_int_ne(access(path, F_OK), 0);
    ck_assert_int_eq(rowcast_bake(NULL, path, NULL), ROWCAST_ERROR_ARGUMENT);
    rowcast_report_free(report);
    rowcast_close(db);
}
END_TEST

START_TEST(a_full_disk_leaves_the_old_file_and_its_mapping_whole)
{
    const char *path = bake_sample();
    rowcast_db *old = open_or_fail(path, (rowcast_options){.map = true});
    rowcast_db *db = open_or_fail(many_monsters(3000, 9), plain);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, usual.rlim_max});
    rowcast_report *report;
    rowcast_status status = rowcast_bake(db, path, &report);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(status, ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(test_report_text(report), "cannot write the snapshot: File too large");
    assert_same_files(path, bake_sample());

    ck_assert_int_eq(rowcast_bake(db, path, NULL), ROWCAST_OK);
    assert_same_files(bake(old), bake_sample());
    rowcast_report_free(report);
    rowcast_close(db);
}
END_TEST

START_TEST(any_changed_or_missing_byte_is_an_error)
{
    baked file = read_baked(bake_sample());
    size_t opened = 0;
    for (size_t i = 0; i < file.size; i++) {
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
        opened += open_bytes(file, NULL) != NULL;
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
        opened += open_bytes((baked){file.bytes, i}, NULL) != NULL;
    }
    ck_assert_uint_eq(opened, 0);
    assert_refused((baked){file.bytes, file.size - 1}, "kinds.rcs: error: the snapshot is damaged");
    assert_refused((baked){file.bytes + 8, file.size - 8}, "this is not a snapshot");
    file.bytes[4] = '\n';
    assert_refused(file, "as text");
}
END_TEST

static void mutate(baked file, size_t limit, test_random *random)
{
    static const int64_t steps[] = {1, -1, 4, 8, -8, 16, 24, -24, 64, 4096, INT64_MIN, 1LL << 32};
    uint64_t *words = (uint64_t *)file.bytes;
    size_t at = (size_t)test_random_below(random, limit / 8);
    switch (test_random_below(random, 6)) {
    case 0: file.bytes[test_random_below(random, limit)] = (char)test_random_next(random); break;
    case 1: words[at] ^= UINT64_C(1) << test_random_below(random, 64); break;
    case 2: words[at] += (uint64_t)steps[test_random_below(random, RC_COUNT(steps))]; break;
    case 3: words[at] = words[test_random_below(random, limit / 8)]; break;
    case 4: words[at] = 0 - test_random_below(random, 3) * test_random_below(random, 33); break;
    default: words[at] = header_of(file)->address + test_random_below(random, limit) / 4 * 4;
    }
}

/** Some changes must get through, or the checksums were not mended. */
static void fuzz(baked sound, int rounds, uint64_t seed)
{
    test_random random = {seed};
    size_t body_end = (size_t)header_of(sound)->body_end;
    baked file = {test_keep(malloc(sound.size)), sound.size};
    int opened = 0;
    for (int round = 0; round < rounds; round++) {
        memcpy(file.bytes, sound.bytes, file.size);
        for (uint64_t count = 1 + test_random_below(&random, 3); count--;)
            mutate(file, round % 4 ? body_end : file.size, &random);
        mend(file, body_end);
        rowcast_db *db = open_bytes(file, NULL);
        opened += db != NULL;
        if (db && !is_usable(db, false))
            ck_abort_msg("round %d of seed %d opened with a bad value", round, (int)seed);
        rowcast_close(db);
    }
    ck_assert(opened > rounds / 20 && opened < rounds - rounds / 20);
}

START_TEST(damage_under_mended_checksums_is_refused_or_harmless)
{
    /* ROWCAST_FUZZ=100 runs a hundred times as many rounds. */
    const char *effort = getenv("ROWCAST_FUZZ");
    for (long seed = effort ? strtol(effort, NULL, 10) : 1; seed > 0; seed--) {
        fuzz(read_baked(bake_sample()), 12000, (uint64_t)seed);
        fuzz(read_baked(bake(open_or_fail(many_monsters(700, 4), plain))), 150, (uint64_t)seed);
        fuzz(read_baked(FIXTURES "/i386.rcs"), 1200, (uint64_t)seed);
    }
}
END_TEST

START_TEST(each_kind_of_bad_value_is_refused)
{
    const char *path = bake_sample();
    for (int fault = 0; fault < 14; fault++) {
        baked file = read_baked(path);
        kinds_item *axe = stored_row(file, KINDS_TABLE_ITEM, 0);
        kinds_monster *wolf = stored_row(file, KINDS_TABLE_MONSTER, 0);
        kinds_monster *bat = wolf + 1;
        switch (fault) {
        case 0: memset(&axe->tradable, 2, 1); break;
        case 1: axe->rarity = 3; break;
        case 2: axe->traits = 8; break;
        case 3: axe[1].depth.value = 1; break;
        case 4: axe->name = NULL; break;
        case 5: axe->name = wolf->id; break;
        case 6: axe->upgrade = rc_field_at(axe->upgrade, 8); break;
        case 7: axe->upgrade = rc_field_at(axe->upgrade, 2 * sizeof *axe); break;
        case 8: wolf->drops.count = SIZE_MAX / sizeof(kinds_drop) + 3; break;
        case 9: bat->drops = wolf->drops; break;
        case 10: bat->tree = wolf->tree; break;
        case 11: wolf->effect.value.kind = 3; break;
        case 12: bat->titles.value.count = 1; break;
        default: wolf->era = -2;
        }
        assert_refused_when_mended(file, "a value or a pointer is out of bounds");
    }
}
END_TEST

/* If lists could be shared, a small file could stand for a tree that takes years to walk. */
START_TEST(blocks_may_not_share_the_elements_of_their_lists)
{
    baked file = read_baked(bake(open_or_fail(many_monsters(3000, 2), plain)));
    kinds_monster *monsters = stored_row(file, KINDS_TABLE_MONSTER, 0);
    size_t crossing =
        (RC_SNAPSHOT_BLOCK - (size_t)((char *)monsters - file.bytes)) / sizeof *monsters;
    for (size_t i = crossing; i < 3000; i++)
        if (monsters[i].drops.count)
            monsters[i].drops.items = rc_field_at(monsters[i].drops.items, 0 - sizeof(kinds_drop));
    assert_refused_when_mended(file, "out of bounds");
}
END_TEST

START_TEST(an_unknown_section_is_passed_over_unless_it_is_required)
{
    baked sound = read_baked(bake_sample());
    rc_buffer bytes = {0};
    rc_buffer_append(&bytes, sound.bytes, sound.size);
    rc_section_add(&bytes, "NEWS", rc_text_of("from a later release"));
    baked file = {bytes.data, bytes.size};
    header_of(file)->file_size = file.size;
    mend(file, (size_t)header_of(file)->body_end);
    rowcast_db *db = open_bytes(file, NULL);
    ck_assert(db && is_usable(db, true));
    rowcast_close(db);

    ((rc_section_header *)(file.bytes + sound.size))->flags = RC_SECTION_REQUIRED;
    assert_refused_when_mended(file, "a section that needs a newer rowcast");
    header_of(file)->version = 3;
    assert_refused_when_mended(file, "format 3, which needs a newer rowcast");
    rc_buffer_free(&bytes);
}
END_TEST

static void forbid_axes(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)user;
    rowcast_rules_report(rules, ROWCAST_ERROR, kinds_item_get(db, 1), "name", "no axes");
}

START_TEST(the_games_rules_run_on_a_snapshot_and_past_a_cache)
{
    rowcast_options options = {.cache_dir = test_folder()};
    rowcast_close(open_or_fail(FIXTURES "/data", options));
    options.rules = forbid_axes;
    const char *paths[][2] = {{bake_sample(), "Item[1].name: no axes"},
                              {FIXTURES "/data", "item.json:1:2: error: Item[1].name: no axes"}};
    for (size_t i = 0; i < RC_COUNT(paths); i++) {
        rowcast_db *db;
        rowcast_report *report;
        ck_assert_int_eq(rowcast_open(&kinds_schema, paths[i][0], &options, &db, &report),
                         ROWCAST_ERROR_DATA);
        ASSERT_CONTAINS(test_report_text(report), paths[i][1]);
        rowcast_report_free(report);
    }
}
END_TEST

/** Fails each allocation of an open and a bake in turn. With `cold`, a cache starts empty. */
static void sweep(const char *path, rowcast_options options, bool cold)
{
    rowcast_db *source = open_or_fail(FIXTURES "/data", plain);
    const char *folder = test_folder();
    const char *output = test_format("%s/out.rcs", folder);
    test_allocator allocator = {.failed = true};
    options.allocator = &allocator.hooks;
    options.threads = 1;
    /* Under AddressSanitizer each object of an arena is an allocation, which makes thousands. */
    for (size_t call = 1; allocator.failed; call += 1 + call / 100) {
        test_allocator_init(&allocator, call);
        if (cold)
            options.cache_dir = test_format("%s/%zu", folder, call);
        rowcast_db *db;
        rowcast_status status = rowcast_open(&kinds_schema, path, &options, &db, NULL);
        if (db) {
            assert_same_records(source, db);
            status = options.map ? rowcast_bake(db, output, NULL) : status;
        }
        rowcast_close(db);
        ck_assert(status == ROWCAST_OK || (allocator.failed && status == ROWCAST_ERROR_MEMORY));
        ck_assert_uint_eq(allocator.blocks, 0);
    }
    rowcast_close(source);
}

START_TEST(any_allocation_may_fail)
{
    rowcast_options cached = {.cache_dir = test_folder()};
    rowcast_close(open_or_fail(FIXTURES "/data", cached));
    sweep(bake_sample(), plain, false);
    sweep(bake_sample(), (rowcast_options){.map = true}, false);
    sweep(FIXTURES "/i386.rcs", plain, false);
    sweep(FIXTURES "/data", cached, false);
    sweep(FIXTURES "/data", plain, true);
}
END_TEST

START_TEST(any_read_may_fail)
{
    baked file = read_baked(bake(open_or_fail(many_monsters(2000, 2), plain)));
    rowcast_buffer buffer = {"kinds.rcs", file.bytes, file.size};
    test_files files = {.failed = true};
    for (size_t read = 1; files.failed; read++) {
        test_files_init(&files, &buffer, 1, read);
        rowcast_db *db;
        rowcast_options options = {.files = &files.hooks, .map = true};
        ck_assert_int_eq(rowcast_open(&kinds_schema, buffer.name, &options, &db, NULL) ==
                             ROWCAST_ERROR_IO,
                         files.failed);
        ck_assert_uint_eq(files.open_files, 0);
        rowcast_close(db);
    }
}
END_TEST

START_TEST(opening_counts_its_bytes_and_can_be_cancelled)
{
    rc_files *files = rc_files_new(NULL, NULL);
    const char *path = bake_sample();
    for (int cancelled = 0; cancelled < 2; cancelled++) {
        rowcast_report faults = {0};
        rc_progress progress = {.cancelled = cancelled};
        rc_snapshot snapshot;
        ck_assert(rc_snapshot_open(&snapshot, files, path, &faults));
        rc_image *image = rc_image_load(
            &snapshot, &(rc_image_request){.schema = &kinds_schema, .progress = &progress});
        ck_assert_int_eq(faults.status, cancelled ? ROWCAST_CANCELLED : ROWCAST_OK);
        ck_assert_uint_eq(progress.total, snapshot.header.body_end);
        ck_assert(cancelled ? !image : progress.done == progress.total);
        rc_image_drop(image);
        rc_snapshot_close(&snapshot);
        rc_report_clear(&faults);
    }
    rc_files_free(files);
}
END_TEST

START_TEST(the_snapshots_of_format_1_still_open)
{
    const char *paths[] = {FIXTURES "/x86_64.rcs", FIXTURES "/i386.rcs"};
    rowcast_db *source = open_or_fail(FIXTURES "/data", plain);
    for (size_t i = 0; i < RC_COUNT(paths); i++) {
        rowcast_db *db = open_or_fail(paths[i], (rowcast_options){.map = true});
        assert_same_records(source, db);
        ck_assert(is_usable(db, true));
        assert_same_files(bake(db), bake_sample());
    }
    rowcast_close(source);
}
END_TEST

/* The same records, with every form of index. Those of format 1 are built again on opening. */
static const char *const keys_files[] = {FIXTURES "-keys/keys.rcs",
                                         TEST_SOURCE_DIR "/tests/snapshots/format2/keys.rcs"};

/** The schema that a snapshot holds, under which it is used in place. */
static rowcast_schema *own_schema(const char *path)
{
    rowcast_report faults = {0};
    rc_files *files = rc_files_new(NULL, NULL);
    rc_snapshot snapshot;
    ck_assert(rc_snapshot_open(&snapshot, files, path, &faults));
    rowcast_schema *schema = rc_snapshot_schema(&snapshot, RC_NATIVE_MODEL);
    ck_assert(rc_snapshot_fits(&snapshot, schema) || sizeof(void *) == 4);
    rc_snapshot_close(&snapshot);
    rc_files_free(files);
    return schema;
}

static bool all_queries_hold(const rowcast_db *db, bool exact)
{
    const rowcast_schema *schema = rowcast_db_schema(db);
    bool hold = true;
    for (size_t i = 0; i < schema->table_count; i++) {
        const rowcast_table *table = rowcast_table_of(db, schema, i);
        for (size_t row = 0; row < table->count; row++)
            hold &= queries_hold(table, &schema->tables[i], rowcast_table_at(table, row), exact);
    }
    return hold;
}

START_TEST(every_index_of_each_format_still_finds_its_records)
{
    for (size_t format = 0; format < RC_COUNT(keys_files); format++) {
        rowcast_schema *schema = own_schema(keys_files[format]);
        rowcast_options options = {.variant = "de"};
        rowcast_db *source;
        ck_assert_int_eq(rowcast_open(schema, keys_data(), &options, &source, NULL), ROWCAST_OK);
        /* It is read, then mapped, and then mapped where its address is taken. */
        rowcast_db *dbs[3];
        for (size_t i = 0; i < RC_COUNT(dbs); i++) {
            options.map = i > 0;
            ck_assert_int_eq(rowcast_open(schema, keys_files[format], &options, &dbs[i], NULL),
                             ROWCAST_OK);
            assert_same_records(source, dbs[i]);
            ck_assert(all_queries_hold(dbs[i], true));
        }
        /* Stored indexes keep their bytes, which need not be those that we would build today. */
        if (format == 0)
            assert_same_files(bake(rowcast_retain(dbs[2])), bake(rowcast_retain(source)));
        for (size_t i = 0; i < RC_COUNT(dbs); i++)
            rowcast_close(dbs[i]);
        rowcast_close(source);
        rowcast_schema_free(schema);
    }
}
END_TEST

static rowcast_status open_keys(const rowcast_schema *schema, baked file,
                                const rowcast_allocator *allocator, bool exact)
{
    test_files files;
    rowcast_buffer buffer = {"keys.rcs", file.bytes, file.size};
    test_files_init(&files, &buffer, 1, 0);
    rowcast_options options = {.files = &files.hooks, .allocator = allocator, .threads = 1};
    rowcast_db *db;
    rowcast_status status = rowcast_open(schema, buffer.name, &options, &db, NULL);
    ck_assert(!db || all_queries_hold(db, exact));
    rowcast_close(db);
    return status;
}

/* That goes for the stored indexes of format 1 too, although nothing else reads them. */
START_TEST(a_changed_byte_is_an_error_in_each_format)
{
    for (size_t format = 0; format < RC_COUNT(keys_files); format++) {
        rowcast_schema *schema = own_schema(keys_files[format]);
        baked file = read_baked(keys_files[format]);
        for (size_t i = 0; i < file.size; i += i < sizeof(rc_snapshot_header) ? 1 : 997) {
            file.bytes[i] ^= 3; /* This turns either format's number into the other's. */
            ck_assert_int_ne(open_keys(schema, file, NULL, true), ROWCAST_OK);
            file.bytes[i] ^= 3;
        }
        rowcast_schema_free(schema);
    }
}
END_TEST

/* Such records may repeat a key or hold a NaN, which no load lets through to an index. */
START_TEST(indexes_of_format_1_are_built_from_any_records_without_harm)
{
    const char *effort = getenv("ROWCAST_FUZZ");
    long rounds = 100 * (effort ? strtol(effort, NULL, 10) : 1);
    rowcast_schema *schema = own_schema(keys_files[0]);
    baked sound = read_baked(keys_files[0]);
    baked file = read_baked(keys_files[0]);
    size_t first_table_end = (size_t)((char *)stored_row(file, 1, 0) - file.bytes);
    test_random random = {1};
    long opened = 0;
    for (long round = 0; round < rounds; round++) {
        memcpy(file.bytes, sound.bytes, file.size);
        for (int count = 0; count < 2; count++)
            mutate(file, first_table_end, &random);
        mend(file, (size_t)header_of(sound)->body_end);
        opened += open_keys(schema, file, NULL, false) == ROWCAST_OK;
    }
    ck_assert_int_gt(opened, rounds / 20);
    rowcast_schema_free(schema);
}
END_TEST

START_TEST(any_allocation_for_the_indexes_of_format_1_may_fail)
{
    rowcast_schema *schema = own_schema(keys_files[0]);
    baked file = read_baked(keys_files[0]);
    test_allocator allocator = {.failed = true};
    for (size_t call = 1; allocator.failed; call += 1 + call / 200) {
        test_allocator_init(&allocator, call);
        rowcast_status status = open_keys(schema, file, &allocator.hooks, true);
        ck_assert(status == ROWCAST_OK || (allocator.failed && status == ROWCAST_ERROR_MEMORY));
        ck_assert_uint_eq(allocator.blocks, 0);
    }
    rowcast_schema_free(schema);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "snapshot", read_or_mapped_it_has_the_records_and_indexes_that_were_baked,
        a_mapping_copies_no_page_or_only_those_with_pointers, the_bytes_depend_on_the_records_alone,
        a_lazy_db_with_a_fault_is_not_baked, a_full_disk_leaves_the_old_file_and_its_mapping_whole,
        any_changed_or_missing_byte_is_an_error,
        damage_under_mended_checksums_is_refused_or_harmless, each_kind_of_bad_value_is_refused,
        blocks_may_not_share_the_elements_of_their_lists,
        an_unknown_section_is_passed_over_unless_it_is_required,
        the_games_rules_run_on_a_snapshot_and_past_a_cache, any_allocation_may_fail,
        any_read_may_fail, opening_counts_its_bytes_and_can_be_cancelled,
        the_snapshots_of_format_1_still_open, every_index_of_each_format_still_finds_its_records,
        a_changed_byte_is_an_error_in_each_format,
        indexes_of_format_1_are_built_from_any_records_without_harm,
        any_allocation_for_the_indexes_of_format_1_may_fail);
}
