/* One random table, written without the library's help, loads alike from each text format. */
#include <inttypes.h>

#include "formats.rowcast.h"
#include "support/support.h"

#include "base/memory.h"

enum { COUNT = 400, MOST_LEVELS = 4 };
enum { JSON, TSV, XML, FORMAT_COUNT };

/** A record, and the text of each of its values, which is "" if it is left out. */
typedef struct drawn {
    formats_item item;
    int16_t levels[MOST_LEVELS];
    size_t upgrade;
    const char *names[FORMAT_COUNT];
    const char *x;
    const char *y;
} drawn;

static const char *const rarities[] = {"common", "rare", "epic"};

static void draw_name(drawn *record, test_random *random)
{
    /* The text itself, and then its spelling in JSON, a quoted cell and XML. */
    static const char *const pieces[][1 + FORMAT_COUNT] = {
        {"iron axe", "iron axe", "iron axe", "iron axe"},
        {"\"", "\\\"", "\"\"", "&quot;"},
        {"<&>", "<&>", "<&>", "&lt;&amp;>"},
        {"\n", "\\n", "\n", "&#10;"},
        {"\\", "\\\\", "\\", "\\"},
        {"é龍", "\\u00e9龍", "é龍", "&#xe9;龍"},
        {"🔥", "\\ud83d\\udd25", "🔥", "🔥"},
        {" , ", " , ", " , ", " , "}};
    const char *texts[1 + FORMAT_COUNT] = {"n", "n", "n", "n"};
    for (uint64_t left = test_random_below(random, 5); left; left--) {
        uint64_t piece = test_random_below(random, RC_COUNT(pieces));
        for (size_t i = 0; i < RC_COUNT(texts); i++)
            texts[i] = test_format("%s%s", texts[i], pieces[piece][i]);
    }
    record->item.name = texts[0];
    memcpy(record->names, texts + 1, sizeof record->names);
}

static void draw(drawn *record, test_random *random, int64_t id)
{
    formats_item *item = &record->item;
    *record = (drawn){.item.id = id, .upgrade = test_random_below(random, 2 * (uint64_t)COUNT)};
    draw_name(record, random);
    item->rarity = (formats_rarity)test_random_below(random, RC_COUNT(rarities));
    item->big = test_random_next(random);
    item->big >>= test_random_below(random, 64);
    item->sold.present = test_random_below(random, 2);
    item->sold.value = item->sold.present && test_random_below(random, 2);
    item->at.x = (float)test_random_below(random, 100000) / -100;
    item->at.y = (double)test_random_next(random) / (double)(item->big | 1);
    record->x = test_format("%.9g", (double)item->at.x);
    record->y = test_format("%.17g", item->at.y);
    item->levels.count = test_random_below(random, MOST_LEVELS + 1);
    for (size_t i = 0; i < item->levels.count; i++)
        record->levels[i] = (int16_t)test_random_next(random);
}

static const char *levels_of(const drawn *record, const char *separator)
{
    const char *text = "";
    for (size_t i = 0; i < record->item.levels.count; i++)
        text = test_format("%s%s%d", text, i ? separator : "", record->levels[i]);
    return text;
}

static void write_record(rc_buffer *into, int format, const drawn *all, const drawn *record)
{
    const formats_item *item = &record->item;
    const char *none = format == JSON ? "null" : "";
    const char *sold = item->sold.value ? "true" : "false";
    rc_buffer_printf(
        into,
        format == JSON ? "{\"id\": %" PRId64
                         ", \"name\": \"%s\", \"rarity\": \"%s\", \"big\": %" PRIu64
                         ", \"sold\": %s,\n \"at\": {\"x\": %s, \"y\": %s}, \"levels\": [%s], "
                         "\"upgrade\": %s},\n"
        : format == TSV ? "%" PRId64 "\t\"%s\"\t%s\t%" PRIu64 "\t%s\t%s\t%s\t%s\t%s\n"
                        : "<item id=\"%" PRId64 "\" name=\"%s\" rarity=\"%s\" big=\"%" PRIu64
                          "\" sold=\"%s\">\n<at x=\"%s\"><y>%s</y></at><levels>%s</levels>"
                          "<upgrade>%s</upgrade></item>\n",
        item->id, record->names[format], rarities[item->rarity], item->big,
        item->sold.present ? sold : none, record->x, record->y,
        levels_of(record, format == JSON ? ", " : ";"),
        record->upgrade < COUNT ? test_format("%" PRId64, all[record->upgrade].item.id) : none);
}

static bool is_same(const formats_item *rows, size_t row, const drawn *record)
{
    const formats_item *found = &rows[row];
    const formats_item *item = &record->item;
    bool same = found->id == item->id && strcmp(found->name, item->name) == 0 &&
                found->rarity == item->rarity && found->big == item->big &&
                found->sold.present == item->sold.present &&
                found->sold.value == item->sold.value && found->at.x == item->at.x &&
                found->at.y == item->at.y && found->levels.count == item->levels.count &&
                found->upgrade == (record->upgrade < COUNT ? &rows[record->upgrade] : NULL);
    for (size_t i = 0; same && i < item->levels.count; i++)
        same = found->levels.items[i] == record->levels[i];
    return same;
}

static void assert_loads(const char *name, const rc_buffer *text, const drawn *all)
{
    rowcast_db *db;
    rowcast_report *report;
    rowcast_buffer file = {name, text->data, text->size};
    rowcast_open_memory(&formats_schema, &file, 1, NULL, &db, &report);
    ck_assert_str_eq(test_report_text(report), "");
    formats_item_rows rows = formats_item_all(db);
    ck_assert_uint_eq(rows.count, COUNT);
    for (size_t row = 0; row < COUNT; row++)
        if (!is_same(rows.items, row, &all[row]) ||
            formats_item_get(db, all[row].item.id) != &rows.items[row])
            ck_abort_msg("record %zu of %s differs", row, name);
    rowcast_close(db);
}

static void try_table(uint64_t seed, bool german)
{
    static const char *const names[] = {"items.json", "items.tsv", "items.xml"};
    static const char *const heads[] = {
        "[", "id\tname\trarity\tbig\tsold\tat.x\tat.y\tlevels\tupgrade\n", "<items>"};
    static const char *const tails[] = {"]", "", "</items>"};
    static drawn all[COUNT];
    test_random random = {seed};
    int64_t id = -1000;
    for (size_t row = 0; row < COUNT; row++) {
        id += 1 + (int64_t)test_random_below(&random, (uint64_t)1 << seed * 10);
        draw(&all[row], &random, id);
    }
    if (german)
        test_use_german_locale();
    for (int format = 0; format < FORMAT_COUNT; format++) {
        rc_buffer text = {0};
        rc_buffer_puts(&text, heads[format]);
        for (size_t row = 0; row < COUNT; row++)
            write_record(&text, format, all, &all[row]);
        rc_buffer_puts(&text, tails[format]);
        assert_loads(names[format], &text, all);
        rc_buffer_free(&text);
    }
}

START_TEST(json_tsv_and_xml_give_the_records_that_were_drawn)
{
    for (uint64_t seed = 0; seed < 5; seed++)
        try_table(seed, false);
}
END_TEST

START_TEST(a_german_locale_changes_nothing)
{
    try_table(1, true);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("formats", json_tsv_and_xml_give_the_records_that_were_drawn,
                      a_german_locale_changes_nothing);
}
