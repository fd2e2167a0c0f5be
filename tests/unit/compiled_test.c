/* Descriptors built at run time: equal to generated ones, and never built from a damaged schema. */
#include "schema/compiled.h"

#include "all.rowcast.h"
#include "base/dict.h"
#include "support/support.h"

#define SAME(member) ck_assert_msg(a->member == b->member, "%s differs in %s", #member, name)
#define SAME_TEXT(member) ck_assert_pstr_eq(a->member, b->member)

/** The pairs of types that have been compared, since types may hold each other. */
typedef struct comparison {
    rc_arena arena;
    rc_dict seen;
} comparison;

static void compare_types(comparison *self, const rowcast_type *a, const rowcast_type *b);

static void compare_texts(const char *const *a, const char *const *b)
{
    ck_assert(!a == !b);
    for (size_t i = 0; a && b && (a[i] || b[i]); i++)
        ck_assert_pstr_eq(a[i], b[i]);
}

static void compare_fields(comparison *self, const rowcast_field *a, const rowcast_field *b)
{
    const char *name = a->name;
    SAME_TEXT(name);
    SAME_TEXT(doc);
    SAME(offset);
    SAME(flags);
    SAME(from);
    SAME_TEXT(default_text);
    SAME_TEXT(format);
    SAME_TEXT(pattern);
    SAME_TEXT(file);
    for (size_t i = 0; i < 2; i++) {
        SAME_TEXT(entries[i]);
        SAME_TEXT(range[i]);
        SAME(length[i]);
    }
    compare_texts(a->names, b->names);
    compare_texts(a->none, b->none);
    compare_texts(a->separators, b->separators);
    compare_types(self, a->type, b->type);
}

static void compare_types(comparison *self, const rowcast_type *a, const rowcast_type *b)
{
    ck_assert(!a == !b);
    const rowcast_type *pair[] = {a, b};
    if (!a || !b || rc_dict_get(&self->seen, RC_BYTES_OF(pair)))
        return;
    rc_dict_put(&self->seen, &self->arena, RC_BYTES_OF(pair))->value = self;
    const char *name = a->name;
    SAME_TEXT(name);
    SAME_TEXT(doc);
    SAME_TEXT(tag);
    SAME(kind);
    SAME(size);
    SAME(alignment);
    SAME(length);
    SAME(value_offset);
    SAME(table);
    SAME(target);
    SAME(field_count);
    SAME(omitted_count);
    SAME(member_count);
    compare_types(self, a->element, b->element);
    for (size_t i = 0; i < a->field_count; i++)
        compare_fields(self, &a->fields[i], &b->fields[i]);
    for (size_t i = 0; i < a->member_count; i++) {
        SAME_TEXT(members[i].name);
        SAME_TEXT(members[i].doc);
        SAME(members[i].value);
        SAME(members[i].to_sorted);
        compare_texts(a->members[i].names, b->members[i].names);
        compare_types(self, a->members[i].type, b->members[i].type);
    }
}

static void compare_indexes(const char *name, const rowcast_index_info *a,
                            const rowcast_index_info *b)
{
    SAME(unique);
    SAME(field_count);
    for (size_t i = 0; i < a->field_count; i++)
        SAME(fields[i]);
}

static void compare_sources(const rowcast_source *a, const rowcast_source *b)
{
    const char *name = a->glob;
    SAME_TEXT(glob);
    SAME_TEXT(encoding);
    SAME_TEXT(path);
    SAME_TEXT(sheet);
    SAME_TEXT(table);
    SAME_TEXT(query);
    SAME(format);
    SAME(separator);
    SAME(decimal);
    SAME(quotes);
    SAME(comments);
    SAME(header);
    SAME(two_headers);
    SAME(skip);
    SAME(transposed);
    SAME(patch);
}

static void compare_tables(comparison *self, const rowcast_table_info *a,
                           const rowcast_table_info *b)
{
    const char *name = a->type->name;
    SAME(flags);
    SAME(index_count);
    SAME(source_count);
    compare_types(self, a->type, b->type);
    compare_texts(a->ignore, b->ignore);
    compare_indexes(name, &a->key, &b->key);
    for (size_t i = 0; i < a->index_count; i++)
        compare_indexes(name, &a->indexes[i], &b->indexes[i]);
    for (size_t i = 0; i < a->source_count; i++)
        compare_sources(&a->sources[i], &b->sources[i]);
}

static const char *compiled_text(const rowcast_schema *schema)
{
    const char *text = "";
    for (const char *const *piece = schema->compiled; *piece; piece++)
        text = test_format("%s%s", text, *piece);
    return text;
}

/** The messages, which are "" exactly if it loaded. */
static const char *load(const char *json, rowcast_schema **schema)
{
    rowcast_report report = {0};
    rc_place place = {.file = "game.json"};
    rowcast_status status = rc_schema_load(NULL, rc_text_of(json), &place, schema, &report);
    const char *messages = test_report_text(&report);
    ck_assert_int_eq(status, *schema ? ROWCAST_OK : ROWCAST_ERROR_SCHEMA);
    ck_assert_int_eq(report.status, status);
    ck_assert_uint_eq(report.count, !*schema);
    rc_report_clear(&report);
    return messages;
}

/** With ' turned into ", so that JSON is easy to write in C. */
static const char *as_json(const char *text)
{
    char *json = (char *)test_format("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

static const char *fault_of(const char *members)
{
    rowcast_schema *schema;
    const char *messages =
        load(as_json(test_format("{'format':1,'namespace':'n',%s}", members)), &schema);
    ck_assert_msg(!schema, "accepted %s", members);
    return messages;
}

START_TEST(a_loaded_schema_equals_the_generated_one)
{
    rowcast_schema *b;
    const rowcast_schema *a = &all_schema;
    const char *name = "the schema";
    ck_assert_str_eq(load(compiled_text(a), &b), "");
    comparison self = {0};
    SAME_TEXT(name);
    SAME(abi);
    SAME(table_count);
    SAME(save_count);
    SAME(type_count);
    for (size_t i = 0; i < a->table_count; i++)
        compare_tables(&self, &a->tables[i], &b->tables[i]);
    for (size_t i = 0; i < a->save_count; i++)
        compare_types(&self, a->saves[i], b->saves[i]);
    for (size_t i = 0; i < a->type_count; i++)
        compare_types(&self, a->types[i], b->types[i]);
    ck_assert_uint_gt(self.seen.count, 50);
    ck_assert(strcmp(compiled_text(a), compiled_text(b)) == 0);
    rc_arena_free(&self.arena);
    rowcast_schema_free(b);
}
END_TEST

START_TEST(omitted_fields_keep_their_positions_and_hashes)
{
    rowcast_schema *schema;
    load(as_json("\xEF\xBB\xBF{'format':1,'namespace':'n','tables':[{'name':'T','omitted':["
                 "{'position':0,'hash':'18446744073709551615'},{'position':0,'hash':'2'}]}]}\n"),
         &schema);
    ck_assert_ptr_nonnull(schema);
    const rowcast_type *record = schema->tables[0].type;
    ck_assert_uint_eq(record->omitted_count, 2);
    ck_assert_uint_eq(record->omitted[0].hash, UINT64_MAX);
    ck_assert_uint_eq(record->omitted[1].position, 0);
    rowcast_schema_free(schema);
}
END_TEST

#define TABLE(fields, rest) "'tables':[{'name':'T','fields':[" fields "]" rest "}]"
#define FIELD(type, rest) TABLE("{'name':'a','type':" type rest "}", "")
#define STRUCT(type)                                                                               \
    "'types':[{'kind':'struct','name':'S','fields':[{'name':'a','type':" type "}]}]"
#define MEMBERS(kind, members)                                                                     \
    "'types':[{'kind':'" kind "','name':'E','storage':'u8','members':[" members "]}]"

START_TEST(each_broken_promise_is_named)
{
    static const char *const cases[][2] = {
        {"'tables':7", "must be an array"},
        {"'tables':[7]", "must be a name"},
        {"'tabels':[]", "\"tabels\" is unknown"},
        {"'tables':[{'name':'T'},{'name':'T'}]", "declared twice"},
        {"'tables':[{'name':'T','omitted':[{'position':1,'hash':'1'}]}]", "out of order"},
        {"'types':[{'kind':'class','name':'S'}]", "\"class\""},
        {"'types':[{'kind':'union','name':'U','tag':'t','members':[{'name':'a','type':'i8'}]}]",
         "\"i8\""},
        {"'types':[{'name':'S'}]", "no kind"},
        {STRUCT("'S'"), "holds itself"},
        {STRUCT("{'optional':{'array':'S','length':2}}"), "holds itself"},
        {STRUCT("{'array':{'array':'u8','length':65536},'length':65536}"), "16 MiB"},
        {STRUCT("'i32','key':true"), "@key"},
        {MEMBERS("enum", ""), "no members"},
        {MEMBERS("enum", "{'name':'a','value':'256'}"), "that fits"},
        {MEMBERS("enum", "{'name':'a','value':'1'},{'name':'b','value':'1'}"), "another member"},
        {MEMBERS("flags", "{'name':'a','value':'3'}"), "one bit"},
        {FIELD("'Nope'", ""), "\"Nope\""},
        {FIELD("'T'", ""), "\"T\""},
        {FIELD("{'array':'u8'}", ""), "no length"},
        {FIELD("{'optional':{'optional':'u8'}}", ""), "holds another"},
        {FIELD("{'map':'u8','key':'f32'}", ""), "\"f32\""},
        {FIELD("{'ref':'U'}", ""), "no table"},
        {FIELD("{'ref':'T'}", ""), "no single key"},
        {FIELD("{'ref':'T','by':'a'}", ""), "unique field"},
        {FIELD("{'ref':'T'}", ",'key':true"), "leads to no"},
        {FIELD("'f32'", ",'key':true"), "@key"},
        {FIELD("'i8'", ",'range':['1']"), "two strings"},
        {FIELD("'json'", ",'default':'{'"), "default"},
        {FIELD("{'list':'i8'}", ",'default':'1'"), "default"},
        {FIELD("'i8'", ",'weak':true"), "@weak"},
        {FIELD("'i8'", ",'length':[0,1]"), "@length"},
        {TABLE("{'name':'a','type':'json'}", ",'indexes':[{'fields':['a']}]"), "in an index"},
        {TABLE("", ",'indexes':[{'fields':['b']}]"), "no field \"b\""},
        {TABLE("", ",'sources':[{}]"), "no glob"},
        {TABLE("", ",'sources':[{'glob':'a','skip':-1}]"), "\"skip\""},
        {TABLE("", ",'sources':[{'glob':7}]"), "must hold text"},
        {TABLE("", ",'sources':[{'glob':'a','path':''}]"), "is empty"},
        {TABLE("", ",'sources':[{'glob':'a','format':'ini'}]"), "cannot be \"ini\""},
        {TABLE("", ",'sources':[{'glob':'a','two_headers':true}]"), "two rows"},
        {TABLE("", ",'sparse':1"), "true or false"},
        {TABLE("{'name':'a','type':'i8','key':true}", ",'singleton':true"), "no key"},
        {FIELD("'string'", ",'length':[2,1]"), "lower and an upper"},
        {"'tables':[", "line 1"},
    };
    for (size_t i = 0; i < RC_COUNT(cases); i++)
        ASSERT_CONTAINS(fault_of(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(what_is_harmless_in_descriptors_is_left_to_the_load)
{
    static const char *const cases[][2] = {
        {FIELD("'i8'", ",'range':['1','128']"), "the field a: \"128\" does not fit in i8"},
        {FIELD("'i8'", ",'default':''"), "the field a: \"\" is not a whole number"},
        {FIELD("'string'", ",'range':['6','7']"), "5 is outside the range"},
        {FIELD("'i8'", ",'pattern':'x','file':'f','format':'%Y','separators':['5'],'present':true"),
         ""},
        {TABLE("{'name':'a','type':'i8'},{'name':'a','type':'i8'}", ""), "fits two fields"},
    };
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rowcast_schema *schema;
        const char *json = as_json(test_format("{'format':1,'namespace':'n',%s}", cases[i][0]));
        ck_assert_str_eq(load(json, &schema), "");
        rowcast_buffer data = test_buffer("t.json", "[{\"a\":5}]");
        rowcast_db *db;
        rowcast_report *report;
        rowcast_status status = rowcast_open_memory(schema, &data, 1, NULL, &db, &report);
        ASSERT_CONTAINS(test_report_text(report), cases[i][1]);
        ck_assert_int_eq(status == ROWCAST_OK, !cases[i][1][0]);
        rowcast_report_free(report);
        rowcast_close(db);
        rowcast_schema_free(schema);
    }
}
END_TEST

START_TEST(too_many_fields_are_refused)
{
    rc_buffer fields = {0};
    for (int i = 1; i <= 4097; i++) {
        rc_buffer_printf(&fields, "{'name':'f%d','type':'i8','key':true},", i);
        if (i == 17 || i == 4097)
            ASSERT_CONTAINS(fault_of(test_format(TABLE("%s", ""), rc_buffer_text(&fields))),
                            i == 17 ? "limit of 16" : "limit of 4096");
    }
    rc_buffer_free(&fields);
}
END_TEST

START_TEST(other_formats_are_told_apart)
{
    rowcast_schema *schema;
    ASSERT_CONTAINS(load("{\"format\":2}", &schema),
                    "game.json: error: the compiled schema has format 2");
    ASSERT_CONTAINS(load("[{\"id\":1}]", &schema), "no format number");
    ASSERT_CONTAINS(load("\xFF", &schema), "UTF-8");
    ASSERT_CONTAINS(load("", &schema), "damaged");
}
END_TEST

START_TEST(a_long_chain_of_structs_is_refused_in_either_order)
{
    for (int step = -1; step <= 1; step += 2) {
        const char *types = "{'kind':'struct','name':'S0'},{'kind':'struct','name':'S101'}";
        for (int i = 1; i <= 100; i++)
            types = test_format(
                "%s,{'kind':'struct','name':'S%d','fields':[{'name':'a','type':'S%d'}]}", types, i,
                i + step);
        ASSERT_CONTAINS(fault_of(test_format("'types':[%s]", types)), "limit of 64");
    }
}
END_TEST

/** Puts one quoted word of `text` in the place of another, which keeps the JSON well formed. */
static const char *with_a_word_moved(const char *text, test_random *random)
{
    const char *words[2];
    for (size_t i = 0; i < 2; i++) {
        const char *at =
            strstr(text + test_random_below(random, strlen(text)), i ? "\":\"" : ":\"");
        words[i] = at ? strchr(at, ':') + 2 : text + 2;
    }
    return test_format("%.*s%.*s%s", (int)(words[0] - text), text, (int)strcspn(words[1], "\""),
                       words[1], strchr(words[0], '"'));
}

START_TEST(a_mutated_schema_loads_or_is_refused)
{
    const char *whole = compiled_text(&all_schema);
    test_random random = {1};
    size_t loaded = 0;
    const size_t rounds = 1500;
    for (size_t round = 0; round < rounds; round++) {
        char *text = (char *)with_a_word_moved(whole, &random);
        if (round % 4 == 0)
            text[test_random_below(&random, strlen(text))] = (char)test_random_below(&random, 256);
        rowcast_schema *schema;
        load(text, &schema);
        loaded += schema != NULL;
        rowcast_schema_free(schema);
    }
    ck_assert_uint_gt(loaded, rounds / 20);
    ck_assert_uint_lt(loaded, rounds - rounds / 20);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    rc_text text = rc_text_of(compiled_text(&all_schema));
    test_allocator allocator = {.failed = true};
    for (size_t fail_at = 2; allocator.failed; fail_at++) {
        test_allocator_init(&allocator, fail_at);
        rc_heap *heap;
        ck_assert(rc_heap_new(&allocator.hooks, &heap));
        rowcast_report report = {.heap = heap};
        rowcast_schema *schema;
        rowcast_status status = rc_schema_load(heap, text, NULL, &schema, &report);
        ck_assert_int_eq(status, allocator.failed ? ROWCAST_ERROR_MEMORY : ROWCAST_OK);
        ck_assert_uint_eq(report.count, 0);
        rc_report_clear(&report);
        rc_heap_drop(heap);
        rowcast_schema_free(schema);
        ck_assert_uint_eq(allocator.blocks, 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("compiled", a_loaded_schema_equals_the_generated_one,
                      omitted_fields_keep_their_positions_and_hashes, each_broken_promise_is_named,
                      what_is_harmless_in_descriptors_is_left_to_the_load,
                      too_many_fields_are_refused, other_formats_are_told_apart,
                      a_long_chain_of_structs_is_refused_in_either_order,
                      a_mutated_schema_loads_or_is_refused, each_allocation_may_fail);
}
