/* Every allocation of libxml2's, in documents that take it down each of its ways. */
#include <stdlib.h>

#include "sweep.h"

static const char schema_text[] =
    "{\"format\": 1, \"namespace\": \"one\", \"tables\": [{\"name\": \"Item\", \"sources\": "
    "[{\"glob\": \"a.xml\"}], \"ignore\": [\"x*\"], \"fields\": [{\"name\": \"id\", \"type\": "
    "\"i64\", \"key\": true}, {\"name\": \"name\", \"type\": \"string\", \"default\": \"-\"}]}]}";

static void sweep_document(const char *text, const char *wanted)
{
    rowcast_schema *schema;
    ck_assert_int_eq(rowcast_schema_load(schema_text, strlen(schema_text), NULL, &schema, NULL),
                     ROWCAST_OK);
    rowcast_buffer file = test_buffer("a.xml", text);
    rowcast_options options = {.threads = 1};
    SWEEP(wanted, SWEEP_EVERY_CALL)
    {
        rowcast_db *db;
        SWEEP_STEP(rowcast_open_memory(schema, &file, 1, &options, &db, NULL), !db);
        sweep_note_db(db);
        rowcast_close(db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
    rowcast_schema_free(schema);
}

START_TEST(a_sound_document_is_read_whole_or_not_at_all)
{
    sweep_document("<?xml version='1.0' encoding='UTF-8'?><!-- é --><?note a?>"
                   "<a xmlns='urn:a' xmlns:p='urn:p'><i id='1' p:name='é&amp;&#65;'/>"
                   "<i id='2'><name>é<![CDATA[<]]>&lt;</name></i></a>",
                   "é&A");
    sweep_document("<?xml version='1.0' encoding='ISO-8859-1'?><a><i id='1' name='\xE9'/></a>",
                   "é");
    sweep_document("<?xml version='1.0' encoding='GBK'?><a><i id='1' name='\xBD\xA3'/></a>", "剑");
    sweep_document("<!DOCTYPE a [<!ELEMENT a (i*)><!ATTLIST i name NMTOKENS #IMPLIED>]>"
                   "<a><i id='1' name=' big  axe '/></a>",
                   "\"big axe\"");
    sweep_finish();
}
END_TEST

START_TEST(a_document_that_outgrows_each_of_the_parsers_buffers)
{
    const char *attributes = "";
    const char *nested = "";
    for (int i = 0; i < 40; i++) {
        attributes = test_format("%s xmlns:p%d='urn:%d' x%0200d='é'", attributes, i, i, i);
        nested = test_format("<x>%s</x>", nested);
    }
    sweep_document(test_format("<a><i id='1' x='é%020000d'%s>%s</i><i id='2' name='last'/></a>", 0,
                               attributes, nested),
                   "last");
    sweep_finish();
}
END_TEST

START_TEST(a_faulty_document_is_never_accepted)
{
    const char *refused = rowcast_status_text(ROWCAST_ERROR_DATA);
    sweep_document("<a><i id='1'></a>", refused);
    sweep_document("<a><i id='1' name='&e;'/></a>", refused);
    sweep_document("<!DOCTYPE a [<!ENTITY e 'x'>]><a><i id='1' name='&e;'/></a>", refused);
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("xml", a_sound_document_is_read_whole_or_not_at_all,
                      a_document_that_outgrows_each_of_the_parsers_buffers,
                      a_faulty_document_is_never_accepted);
}
