/* Each allocation and each read of a load fails in turn: no crash, no leak and no wrong db. */
#include <stdlib.h>

#include "failing.rowcast.h"
#include "support/outcome.h"
#include "support/support.h"

#define TEXT(name, text)                                                                           \
    {                                                                                              \
        name, text, sizeof(text) - 1                                                               \
    }

static const rowcast_buffer game[] = {
    TEXT("items.tsv", "id\tname\trarity\tcosts\tlevels0\tlevels[1]\tnote\n"
                      "1\tAxe\trare\tgold:3,gems:1\t1\t2\told\n"
                      "2\t\"Say \"\"hi\"\"\"\t\t{\"gold\": 1}\n"
                      "3\tOdd\trair\n4\tRope\n5\tLamp\n6\tMap\n"),
    TEXT("monsters/a.xml",
         "<all>\n<m id=\"wolf\" traits=\"fast|loud\"><drops item=\"1\"/>"
         "<drops item=\"2\"/><prize item=\"4\"/></m>\n"
         "<m id=\"cub\" _base=\"wolf\"/>\n<m id=\"bat\"/>\n<m id=\"rat\"/></all>"),
    TEXT("monsters/b.xml", "\xFF\xFE<\0a\0>\0<\0m\0 \0i\0d\0=\0'\0x\0'\0/\0>\0<\0/\0a\0>\0"),
    TEXT("quests.json",
         "{\"off\": [\"\\n\"], \"all\": {\n"
         "\"1\": {\"title\": \"A\\tB\", \"title@de\": \"C\", \"target\": \"wolf\"},\n"
         "\"2\": {\"effects\": [{\"amount\": 2, \"type\": \"heal\"}], \"hue\": 1},\n"
         "\"3\": {\"rewards\": {\"9\": {\"item\": 1}, \"4\": \"2,0.5\"}},\n"
         "\"4\": {\"id\": 40}, \"5\": {\"extra\": {\"a\": [1]}, \"_base\": 3},\n"
         "\"6\": {\"target\": \"nobody\"}, \"7\": {\"title\": \"D\"}}}"),
    TEXT("more.jsonl", "{\"id\": 8}\n{\"id\": 9}\n{\"id\": 10}\n{\"id\": 11}\n{\"id\": 12}\n"),
    TEXT("mod/quests.json", "{\"all\": [{\"id\": 7, \"_delete\": true}, {\"id\": 1, "
                            "\"effects.add\": [{\"type\": \"heal\", \"amount\": 1}]}]}"),
};

typedef struct trial {
    test_allocator allocator;
    test_files files;
    char *outcome;
} trial;

static void load(trial *self, unsigned threads, size_t allocation, size_t read)
{
    static const char *const packages[] = {"mod"};
    test_allocator_init(&self->allocator, allocation);
    test_files_init(&self->files, game, RC_COUNT(game), read);
    self->outcome = test_outcome(&(rc_request){.schema = &failing_schema,
                                               .path = ".",
                                               .options = {.threads = threads,
                                                           .variant = "de",
                                                           .packages = packages,
                                                           .package_count = 1,
                                                           .allocator = &self->allocator.hooks,
                                                           .files = &self->files.hooks},
                                               .part_size = threads > 1 ? 16 : 0});
    if (self->allocator.blocks || self->files.open_files)
        ck_abort_msg("a leak after allocation %zu or read %zu failed", allocation, read);
}

/** The records alone, since a report may be lost when there is no memory to hand it over. */
static const char *records_in(const char *outcome)
{
    const char *records = strstr(outcome, "\n{");
    return records ? records : "";
}

/** A load either fails with `status`, or gets round the failure and gives all the records. */
static void fail_each_call(unsigned threads, rowcast_status status)
{
    bool is_memory = status == ROWCAST_ERROR_MEMORY;
    const char *refusal = test_format("%s\n", rowcast_status_text(status));
    trial whole;
    load(&whole, threads, 0, 0);
    ASSERT_CONTAINS(test_keep(whole.outcome), "\n0 errors");
    ASSERT_CONTAINS(whole.outcome, "{\"id\":12,");
    size_t refused = 0;
    for (size_t call = 1;; call++) {
        trial hurt;
        load(&hurt, threads, is_memory ? call : 0, is_memory ? 0 : call);
        bool is_refused = strncmp(hurt.outcome, refusal, strlen(refusal)) == 0;
        if (strcmp(records_in(hurt.outcome), is_refused ? "" : records_in(whole.outcome)) != 0)
            ck_abort_msg("when call %zu fails: %.1500s", call, hurt.outcome);
        refused += is_refused;
        free(hurt.outcome);
        if (!hurt.allocator.failed && !hurt.files.failed)
            break;
    }
    ck_assert_uint_ge(refused, RC_COUNT(game));
}

START_TEST(any_allocation_may_fail)
{
    fail_each_call(1, ROWCAST_ERROR_MEMORY);
}
END_TEST

START_TEST(any_allocation_may_fail_while_files_are_split)
{
    fail_each_call(3, ROWCAST_ERROR_MEMORY);
}
END_TEST

START_TEST(any_read_may_fail)
{
    fail_each_call(1, ROWCAST_ERROR_IO);
    fail_each_call(3, ROWCAST_ERROR_IO);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("failing", any_allocation_may_fail,
                      any_allocation_may_fail_while_files_are_split, any_read_may_fail);
}
