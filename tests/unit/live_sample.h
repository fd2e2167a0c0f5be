/* The data of live.schema, and a listener that writes down what it hears. */
#ifndef TESTS_LIVE_SAMPLE_H
#define TESTS_LIVE_SAMPLE_H

#include <rowcast/live.h>
#include <rowcast/reflect.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "support/support.h"
#include "test.rowcast.h"

#define ITEMS "id\tname\tprice\n1\tSword\t10\n2\tShield\t20\n"

static inline void put(const char *name, const char *text)
{
    test_write(".", name, text);
}

static inline void write_sample(const char *folder)
{
    put(test_format("%s/items.tsv", folder), ITEMS);
    put(test_format("%s/monsters/wolf.json", folder),
        "{\"drops\": [{\"item\": 1}], \"trophy\": 2}");
    put(test_format("%s/quests.tsv", folder), "act\ttitle\ttarget\n1\tHunt\twolf\n");
    put(test_format("%s/lairs.json", folder),
        "[{\"owner\": \"wolf\", \"next\": \"wolf\", \"loot\": 1, \"names\": [\"Den\"],"
        " \"hoard\": {\"a\": {\"item\": \"Sword\"}}, \"secret\": {\"item\": \"Sword\"},"
        " \"events\": [{\"type\": \"fight\", \"quarry\": \"wolf\"}]}]");
    put(test_format("%s/tips.tsv", folder), "text\ticon\nRun\trun.png\n");
    put(test_format("%s/icons/run.png", folder), "png");
    put(test_format("%s/rules.json", folder), "{\"gold\": 10}");
}

/** Makes a new working folder with the sample in `data`. */
static inline void enter_sample(void)
{
    ck_assert_int_eq(chdir(test_folder()), 0);
    write_sample("data");
}

static inline rowcast_live *open_live(const char *path, const rowcast_options *options)
{
    rowcast_live *live;
    rowcast_report *report;
    rowcast_status status = rowcast_live_open(&test_schema, path, options, &live, &report);
    ck_assert_msg(status == ROWCAST_OK, "%s", test_report_text(report));
    rowcast_report_free(report);
    return live;
}

static inline rowcast_live *open_sample(void)
{
    enter_sample();
    return open_live("data", NULL);
}

/** The current price of an item, or -1. */
static inline int price_of(rowcast_live *live, int32_t id)
{
    const rowcast_db *db = rowcast_live_acquire(live);
    const test_item *item = test_item_get(db, id);
    int price = item ? item->price : -1;
    rowcast_live_release(live, db);
    return price;
}

/** The sample's items, with another price for the sword. */
static inline const char *items_at(int price)
{
    return test_format("id\tname\tprice\n1\tSword\t%d\n2\tShield\t20\n", price);
}

/** The text of a call's report, which it frees. */
static inline const char *take_text(rowcast_report *report)
{
    const char *text = test_report_text(report);
    rowcast_report_free(report);
    return text;
}

typedef struct minutes {
    char text[4096];
} minutes;

RC_PRINTF(2, 3) static inline void jot(minutes *log, const char *format, ...)
{
    size_t length = strlen(log->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(log->text + length, sizeof log->text - length, format, arguments);
    va_end(arguments);
}

static inline void jot_keys(minutes *log, const char *table, char sign, rowcast_record_changes list)
{
    for (const rowcast_record_change *each = list.items; list.count--; each++) {
        ck_assert((each->old_record == NULL) == (sign == '+'));
        ck_assert((each->new_record == NULL) == (sign == '-'));
        jot(log, " %c", sign);
        if (each->key && (strcmp(table, "Monster") == 0 || strcmp(table, "Lair") == 0))
            jot(log, "%s", each->key->text);
        else if (each->key)
            jot(log, "%d", (int)each->key->integer);
        if (each->key && strcmp(table, "Quest") == 0)
            jot(log, ",%s", each->key[1].text);
    }
}

/** Writes `Item +3 ~1 -2;`, or `Item failed;`. */
static inline void take_minutes(const rowcast_live_change *change, void *log)
{
    jot(log, "%s%s", change->name ? change->name : "all", change->new_db ? "" : " failed");
    jot_keys(log, change->name, '+', change->added);
    jot_keys(log, change->name, '~', change->changed);
    jot_keys(log, change->name, '-', change->removed);
    jot(log, ";");
}

/** Checks what was heard since the last time. */
#define ASSERT_HEARD(log, expected)                                                                \
    do {                                                                                           \
        ck_assert_str_eq((log).text, expected);                                                    \
        (log).text[0] = '\0';                                                                      \
    } while (0)

#endif
