/* XML: places, limits, and the same outcome wherever a file is split among threads. */
#include <libxml/xmlversion.h>
#include <rowcast/reflect.h>

#include "db/open.h"
#include "sample.rowcast.h"
#include "support/support.h"

#define NOTE "a few words, to meet the end of a block"
#define XSI "http://www.w3.org/2001/XMLSchema-instance"

/* One load of `Item`, or of `Nested`. */
typedef struct load {
    bool nested;
    unsigned threads;
    size_t part_size;
    bool shows_places; /* Records all through the table draw a warning. */
    size_t fail_allocation;
    size_t fail_read;

    bool fault_injected;
    size_t reads;
    rowcast_status status;
} load;

static const char *table_of(const load *self)
{
    return self->nested ? "Nested" : "Item";
}

static void show_places(const rowcast_db *db, rowcast_rules *rules, void *self)
{
    const rowcast_table *table = rowcast_db_table(db, table_of(self));
    for (size_t row = 0; row < table->count; row += 1 + table->count / 64)
        rowcast_rules_report(rules, ROWCAST_WARNING, rowcast_table_at(table, row), NULL, "here");
}

static void write_records(rc_buffer *into, const rowcast_db *db, const char *table)
{
    for (size_t row = 0; row < rowcast_db_table(db, table)->count; row++) {
        char json[8192];
        size_t size = rowcast_value_json(rowcast_db_record(db, table, row), json, sizeof json);
        rc_buffer_printf(into, "%s\n", size < sizeof json ? json : "long");
    }
}

/* The diagnostics, and then the records. */
static const char *outcome(load *self, const char *document)
{
    rowcast_buffer files[] = {test_buffer("items.xml", self->nested ? "<a/>" : document),
                              test_buffer("nested.xml", self->nested ? document : "<a/>")};
    test_files disk;
    test_allocator allocator;
    test_files_init(&disk, files, RC_COUNT(files), self->fail_read);
    test_allocator_init(&allocator, self->fail_allocation);
    rc_request request = {.schema = &sample_schema,
                          .path = ".",
                          .options = {.threads = RC_MAX(self->threads, 1),
                                      .allocator = &allocator.hooks,
                                      .files = &disk.hooks,
                                      .rules = self->shows_places ? show_places : NULL,
                                      .rules_user = self},
                          .part_size = self->part_size};
    rowcast_db *db;
    rowcast_report *report;
    self->status = rc_open(&request, &db, &report);
    self->fault_injected = allocator.failed || disk.failed;
    self->reads = disk.reads;
    allocator.fail_at = 0;

    rc_buffer text = {0};
    rc_buffer_puts(&text, test_report_text(report));
    if (db)
        write_records(&text, db, table_of(self));
    const char *result = test_format("%s", rc_buffer_text(&text));
    rc_buffer_free(&text);
    rowcast_report_free(report);
    rowcast_close(db);
    ck_assert_uint_eq(allocator.blocks, 0);
    return result;
}

static const char *outcome_of(const char *document)
{
    return outcome(&(load){0}, document);
}

/* Reading ---------------------------------------------------------------------------------- */

START_TEST(a_fault_is_placed_where_its_element_starts)
{
    ASSERT_CONTAINS(outcome_of("<a>\n <b><!-- é --><id>1</id><rare>7</rare></b></a>"),
                    "items.xml:2:25: ");
    ASSERT_CONTAINS(outcome_of("<a>\r\n\r\n  <b\r\n name='x'\r\n/></a>"), "items.xml:3:3: ");
}

START_TEST(an_attribute_of_a_tall_tag_has_its_own_line)
{
    ASSERT_CONTAINS(outcome_of("<a><b id='1' xmlns:x='y'\n name = \"a\n' rare='\"\n"
                               "  x:rare='7'\n next='1'/></a>"),
                    "items.xml:4:3: ");
}

START_TEST(text_is_joined_across_references_comments_and_blocks)
{
    ASSERT_CONTAINS(outcome_of("<a><b id='1'><name>\n a &amp;<!-- x --> é<![CDATA[ <i> ]]>\r\n"
                               "z </name></b></a>"),
                    "\"name\":\"a & é <i> \\nz\"");
}

START_TEST(schema_instance_attributes_are_known_by_their_namespace)
{
    ASSERT_CONTAINS(outcome_of("<a xmlns:i='" XSI "'><b id='1' i:schemaLocation='x'>"
                               "<rare i:nil='true'/><effect i:type='g:Burn' turns='2'/></b></a>"),
                    "\"rare\":null,\"effect\":{\"type\":\"burn\",\"turns\":2}");
    ASSERT_CONTAINS(outcome_of("<a xmlns:xsi='urn:other'><b xsi:id='1'/></a>"), "{\"id\":1,");
}

START_TEST(a_record_that_lost_its_bracket_is_not_lost_in_silence)
{
    ASSERT_CONTAINS(outcome_of("<a>\n<b id='1'/>\n b id='2'/>\n</a>"), "items.xml:3:2: warning");
}

START_TEST(a_root_that_holds_the_key_is_asked_for_a_path)
{
    ASSERT_CONTAINS(outcome_of("<a id='1'><b id='2'/></a>"), "path: \".\"");
    ASSERT_CONTAINS(outcome_of("<a><id>1</id><name>x</name></a>"), "path: \".\"");
}

START_TEST(records_one_level_down_draw_the_path_that_finds_them)
{
    ASSERT_CONTAINS(outcome_of("<a><all><b id='1'/></all></a>"), "path: \"all/b\"");
    ck_assert(!strstr(outcome_of("<a><b><item id='1'/></b></a>"), "path:"));
}

START_TEST(utf8_that_is_declared_to_be_utf16_is_read)
{
    ASSERT_CONTAINS(
        outcome_of("<?xml version='1.0' encoding='utf-16'?><a><b id='1' name='é'/></a>"),
        "\"name\":\"é\"");
}

START_TEST(a_byte_outside_the_encoding_has_its_own_line)
{
    ASSERT_CONTAINS(outcome_of("<a>\n<b name='\xE9'/>\n\n</a>"), "items.xml:2:");
    ASSERT_CONTAINS(outcome_of("<?xml version='1.0' encoding='EUC-JP'?>\n"
                               "<a>\n<b name='\xFF'/>\n\n</a>"),
                    "items.xml:3:");
}

START_TEST(common_slips_are_named_in_plain_words)
{
    ASSERT_CONTAINS(outcome_of("<a><b name='x & y'/></a>"), "write &amp;");
    ASSERT_CONTAINS(outcome_of("<a><b>R&D </b></a>"), "write &amp;");
    ASSERT_CONTAINS(outcome_of("<a><b>1 < 2</b></a>"), "write &lt;");
    ASSERT_CONTAINS(outcome_of("<a><b name='x/><b/></a>"), "close its quote");
    ASSERT_CONTAINS(outcome_of("<a><b id='1'"), "ends before all its tags are closed");
    ASSERT_CONTAINS(outcome_of("<a><b id='1'/>\n"), "ends before all its tags are closed");
    ASSERT_CONTAINS(outcome_of("<a><b id='1'/></c>"), "mismatch");
}

static const char *nest(size_t depth)
{
    const char *text = "";
    for (size_t i = 1; i < depth; i++)
        text = test_format("<x>%s</x>", text);
    return test_format("<a>%s</a>", text);
}

START_TEST(nesting_stops_at_64_levels_even_off_the_path)
{
    for (int nested = 0; nested < 2; nested++) {
        ck_assert(!strstr(outcome(&(load){.nested = nested}, nest(64)), "64 levels"));
        ASSERT_CONTAINS(outcome(&(load){.nested = nested}, nest(65)), "64 levels");
    }
}

START_TEST(text_may_be_as_long_as_the_limit)
{
    for (size_t more = 0; more < 2; more++) {
        rc_buffer text = {0};
        rc_buffer_puts(&text, "<a><b id='1'><name>\n");
        memset(rc_buffer_extend(&text, RC_MAX_VALUE + more), 'x', RC_MAX_VALUE + more);
        rc_buffer_puts(&text, "\n</name></b></a>");
        ASSERT_CONTAINS(outcome_of(rc_buffer_text(&text)), more ? "16 MiB" : "long\n");
        rc_buffer_free(&text);
    }
}

START_TEST(many_numbered_names_fill_their_lists_in_order)
{
    rc_buffer text = {0};
    rc_buffer_puts(&text, "<a><b id='1'>");
    for (int i = 0; i < 80; i++)
        rc_buffer_printf(&text, "<item%d.item id='%d'/><item%d.id>%d</item%d.id>", i % 2, i, i + 2,
                         i, i + 2);
    rc_buffer_puts(&text, "<item0.id>7</item0.id><item1.id>8</item1.id></b></a>");
    ASSERT_CONTAINS(outcome_of(rc_buffer_text(&text)),
                    "\"item\":[{\"id\":7,\"item\":[{\"id\":0,\"item\":[]},{\"id\":2,");
    rc_buffer_free(&text);
}

START_TEST(records_that_each_have_a_name_of_their_own_keep_their_names_and_places)
{
    rc_buffer document = {0};
    rc_buffer_puts(&document, "<a>\n");
    for (int i = 0; i < 20000; i++)
        rc_buffer_printf(&document, " <n%d id='%d'><rare>%s</rare></n%d>\n", i, i,
                         i == 19998 ? "7" : "yes", i);
    rc_buffer_puts(&document, "</a>");
    const char *alone = outcome_of(rc_buffer_text(&document));
    ASSERT_CONTAINS(alone, "items.xml:20000:21: ");
    ASSERT_CONTAINS(alone, "{\"id\":19999,\"kind\":\"n19999\",\"name\":\"\",\"rare\":true");
    load split = {.threads = 2, .part_size = 400000};
    ck_assert(strcmp(outcome(&split, rc_buffer_text(&document)), alone) == 0);
    rc_buffer_free(&document);
}

START_TEST(records_amid_many_other_names_are_found_by_any_thread)
{
    rc_buffer document = {0};
    rc_buffer_puts(&document, "<a xmlns:x='" XSI "'><b>\n");
    for (int i = 0; i < 24000; i++) {
        rc_buffer_printf(&document, " <n%d/>\n", i);
        if (i == 20000)
            rc_buffer_puts(&document, " <item id='7' name='&lt;'><rare x:nil='1'/></item>\n");
    }
    rc_buffer_puts(&document, "</b></a>");
    const char *alone = outcome(&(load){.nested = true}, rc_buffer_text(&document));
    ASSERT_CONTAINS(alone, "{\"id\":7,\"name\":\"<\"");
    load split = {.nested = true, .threads = 2, .part_size = 4000};
    ck_assert_str_eq(outcome(&split, rc_buffer_text(&document)), alone);
    rc_buffer_free(&document);
}

START_TEST(a_flood_of_attributes_is_read_or_refused_but_never_hangs)
{
    rc_buffer text = {0};
    rc_buffer_puts(&text, "<a><b id='1'/><b id='2'");
    for (int i = 0; i < 100000; i++)
        rc_buffer_printf(&text, " xmlns:a%d='b'", i);
    rc_buffer_puts(&text, "/></a>");
    ASSERT_CONTAINS(outcome_of(rc_buffer_text(&text)),
                    LIBXML_VERSION < 21200 ? "30,000 attributes" : "{\"id\":2,");
    rc_buffer_free(&text);
}

/* Splitting -------------------------------------------------------------------------------- */

#define PICK(random, items) (items)[test_random_below(random, RC_COUNT(items))]

/* Each `|` is a line break or nothing. Most pieces hold what looks like the start of a record. */
static const char *const insides[] = {
    "",
    "<name>é &lt;item id='9'/></name>",
    "<name><![CDATA[|<item id='901'/>|<item id='902'/>]]></name>",
    "<!--|<item id='903'/>|<item id='904'/>|-->",
    "<?note |<item id='905'/>|<item id='906'/>?>",
    "|<item id='907'/>|<item id='908'>|<item id='909'/></item>|",
    "<rare i:nil='1'/><effect i:type='heal'| amount='3'/>",
    "<next>0</next><薬草 xml:lang='de'/>",
    "<_base>0</_base>",
    "<rare>perhaps</rare>",
    "<name>薬草|" NOTE "|é" NOTE "</name>",
    "<薬草 é='é|" NOTE "' e='" NOTE "'|><!--é" NOTE "|" NOTE "--></薬草|>",
};
static const char *const gaps[] = {
    "|", "|", "|", "|", "|<item/>|", "<!--|<item id='910'/>|-->", "|<?x?>", " stray|", "<other/>|",
};
static const char *const flaws[] = {
    "", "", "", "", "", "", "</wrong>", "&nbsp;", "\xFF", "<!--", "<item id='0'/>", "</a><a>",
};

static void add(rc_buffer *text, const char *piece, const char *line_break)
{
    for (; *piece; piece++)
        rc_buffer_append(text, *piece == '|' ? line_break : piece,
                         *piece == '|' ? strlen(line_break) : 1);
}

static const char *random_document(test_random *random, bool nested, uint64_t count)
{
    static const char *const breaks[] = {"", "\n", "\n  ", "\r\n\t"};
    static const char *const prologs[] = {"", "\xEF\xBB\xBF<!DOCTYPE a>\n",
                                          "<?xml version='1.0' encoding='UTF-8'?>\n"};
    const char *line_break = PICK(random, breaks);
    rc_buffer text = {0};
    add(&text, PICK(random, prologs), "");
    add(&text, nested ? "<a|>|<g xmlns:i='" XSI "'>|" : "<a| xmlns:i='" XSI "'>|", line_break);
    uint64_t flawed = test_random_below(random, count * count / 12);
    for (uint64_t id = 0; id < count; id++) {
        rc_buffer_printf(&text, "<item id='%d'>", (int)id);
        add(&text, id ? PICK(random, insides) : "", line_break);
        add(&text, "</item>", line_break);
        add(&text, id == flawed ? PICK(random, flaws) : PICK(random, gaps), line_break);
        if (nested && !test_random_below(random, 6))
            add(&text, "</g>|<h xmlns:i='urn:other'>|<item/></h><g xmlns:i='" XSI "'>|",
                line_break);
    }
    if (test_random_below(random, 12))
        add(&text, nested ? "</g></a>|" : "</a>|", line_break);
    const char *document = test_format("%s", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return document;
}

static void assert_same_when_split(const char *document, bool nested, size_t first, size_t step)
{
    load whole = {.nested = nested, .shows_places = true};
    const char *expected = outcome(&whole, document);
    for (size_t size = first; size < strlen(document); size += step) {
        load split = {nested, 2 + size % 3, size, .shows_places = true};
        const char *found = outcome(&split, document);
        ck_assert_msg(strcmp(found, expected) == 0,
                      "parts of %zu in\n%.1500s\ngive\n%.1000s\nand not\n%.1000s", size, document,
                      found, expected);
    }
}

START_TEST(a_split_at_every_offset_changes_nothing)
{
    test_random random = {41};
    for (int round = 0; round < 2; round++)
        assert_same_when_split(random_document(&random, round, 12), round, 1, 1);
}

START_TEST(random_documents_give_the_same_records_and_faults_when_split)
{
    test_random random = {7};
    for (size_t round = 0; round < 120; round++)
        assert_same_when_split(random_document(&random, round % 2, 12), round % 2, 1 + round % 23,
                               67);
}

START_TEST(places_do_not_depend_on_where_the_parser_refills)
{
    test_random random = {3};
    for (size_t round = 0; round < 12; round++)
        assert_same_when_split(random_document(&random, false, 400), false, 3001 + round, 9973);
}

static const char *plain_document(const char *prolog, const char *name, int count)
{
    rc_buffer text = {0};
    rc_buffer_printf(&text, "%s<a>\n", prolog);
    for (int id = 0; id < count; id++)
        rc_buffer_printf(&text, "  <item id='%d' name=' %s '><item id='1'/></item>\n", id, name);
    const char *document = test_format("%s</a>", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return document;
}

START_TEST(a_plain_document_is_read_in_parts)
{
    const char *document = plain_document("", "x", 200);
    load whole = {0};
    load split = {.threads = 2, .part_size = 500};
    ck_assert(strcmp(outcome(&whole, document), outcome(&split, document)) == 0);
    ck_assert_uint_gt(split.reads, whole.reads + 30);
}

START_TEST(what_the_prolog_declares_holds_in_every_part)
{
    const char *latin = plain_document("<?xml version='1.0' encoding='ISO-8859-1'?>", "\xE9", 20);
    const char *tokens =
        plain_document("<!DOCTYPE a [<!ATTLIST item name NMTOKEN #IMPLIED>]>", "x", 20);
    ASSERT_CONTAINS(outcome_of(latin), "\"name\":\" é \"");
    assert_same_when_split(latin, false, 1, 50);
    assert_same_when_split(tokens, false, 1, 50);
}

START_TEST(a_failed_allocation_or_read_never_gives_other_records)
{
    const char *document = plain_document("", "x", 12);
    const char *expected = outcome_of(document);
    for (int kind = 0; kind < 4; kind++) {
        load each = {.threads = 1 + kind % 2, .part_size = 100, .fault_injected = true};
        while (each.fault_injected) {
            ++*(kind < 2 ? &each.fail_allocation : &each.fail_read);
            const char *found = outcome(&each, document);
            if (each.status == ROWCAST_OK)
                ck_assert_str_eq(found, expected);
            else
                ck_assert_int_eq(each.status, kind < 2 ? ROWCAST_ERROR_MEMORY : ROWCAST_ERROR_IO);
        }
    }
}

Suite *test_suite(void)
{
    return TEST_SUITE(
        "xml", a_fault_is_placed_where_its_element_starts,
        an_attribute_of_a_tall_tag_has_its_own_line,
        text_is_joined_across_references_comments_and_blocks,
        schema_instance_attributes_are_known_by_their_namespace,
        a_record_that_lost_its_bracket_is_not_lost_in_silence,
        a_root_that_holds_the_key_is_asked_for_a_path,
        records_one_level_down_draw_the_path_that_finds_them,
        utf8_that_is_declared_to_be_utf16_is_read, a_byte_outside_the_encoding_has_its_own_line,
        common_slips_are_named_in_plain_words, nesting_stops_at_64_levels_even_off_the_path,
        text_may_be_as_long_as_the_limit, a_split_at_every_offset_changes_nothing,
        random_documents_give_the_same_records_and_faults_when_split,
        many_numbered_names_fill_their_lists_in_order,
        records_that_each_have_a_name_of_their_own_keep_their_names_and_places,
        records_amid_many_other_names_are_found_by_any_thread,
        a_flood_of_attributes_is_read_or_refused_but_never_hangs,
        places_do_not_depend_on_where_the_parser_refills, a_plain_document_is_read_in_parts,
        what_the_prolog_declares_holds_in_every_part,
        a_failed_allocation_or_read_never_gives_other_records);
}
