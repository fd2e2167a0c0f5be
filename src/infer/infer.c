/* The steps of inference, in order. */
#include "infer/infer.h"

#include "infer/sketch.h"

const char *rc_why_no_namespace(const char *prefix)
{
    rc_text words = rc_text_of(prefix);
    if (!rc_is_identifier(words))
        return "a namespace is ASCII letters, digits and _, led by a letter";
    if (rc_text_is_caseless(rc_text_take_until(&words, '_'), "rowcast"))
        return "rowcast cannot lead C names, which would clash with the library's";
    return NULL;
}

void rc_infer(const rc_inference *request, rc_buffer *schema, rowcast_report *report)
{
    rc_store store = {.listings = {rc_needed(rc_files_new(NULL, NULL)), .arena = &store.arena}};
    rc_naming naming = {.store = &store};
    rc_name_number(&store, rc_text_of(""), false); /* The first, for the elements of arrays. */

    rc_findings findings = rc_find_records(&store, request, report);
    rc_sketches tables = rc_make_tables(&store, findings, report);
    rc_name_tables(&naming, tables);
    rc_find_refs(&store, tables);
    rc_name_types(&naming, tables);
    if (tables.count)
        rc_print_schema(&store, schema, request->prefix, tables);
    rc_store_free(&store);
}
