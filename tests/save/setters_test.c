/* Setters, groups and listeners, and the rows that they leave. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "disk.h"
#include "saves.h"

static rowcast_db *db;
static const char *path;
static rowcast_save *save;
static const t_player *player;
static rowcast_save_options options;

static void open_player(void)
{
    save = save_open(path, db, &options);
    player = t_player_view(save);
}

static void start(void)
{
    db = save_items(&t_schema, ALL_ITEMS);
    path = save_path();
    options = disk_options(NEVER);
    open_player();
}

static const char *json(const char *field)
{
    return save_json(save, t_schema.saves[0], field);
}

/** The rows that match, after a check that the file gives back the view. */
static const char *rows(const char *glob)
{
    const char *before = json("");
    OK(rowcast_save_close(save, NULL));
    const char *found = save_rows(path, glob);
    open_player();
    ck_assert_str_eq(json(""), before);
    return found;
}

static void finish(void)
{
    rows("");
    OK(rowcast_save_close(save, NULL));
    rowcast_close(db);
}

START_TEST(the_first_run_stores_the_defaults)
{
    start();
    ck_assert(rowcast_save_is_new(save));
    ck_assert_str_eq(
        rows("*"),
        "bag=X'' best=5 charm=NULL counts=X'' done=0 gold=2000 grid=X'' held=NULL islands=X'' "
        "motto=NULL name='' notes=X'' perks='' pet=NULL records=X'' reward=NULL route=NULL "
        "script=NULL seed=0 seen='1970-01-01T00:00:00Z' settings/language='en' "
        "settings/mode='normal' settings/volume=0.5 tint/0=0 tint/1=0 tint/2=0 weapon=NULL ");
    ck_assert(!rowcast_save_is_new(save));
    finish();
}
END_TEST

START_TEST(scalars_come_back_exactly)
{
    start();
    test_use_german_locale();
    OK(t_player_set_gold(save, INT64_MIN));
    OK(t_player_set_seed(save, UINT64_MAX));
    OK(t_player_set_name(save, " 007 'Zoë'\r\n"));
    OK(t_player_set_motto(save, ""));
    OK(t_player_set_best(save, (t_optional_i32){0}));
    OK(t_player_set_settings_volume(save, 0.1F));
    OK(t_player_set_records(save, T_MODE_HARD, -0.0));
    OK(t_player_set_perks(save, T_PERK_SWIM | T_PERK_GLIDE));
    OK(t_player_set_seen(save, 1706688000123));
    OK(t_player_set_script(save, "{ \"a\": [1, 2] }"));
    OK(t_player_set_weapon(save, t_item_get(db, 2)));
    OK(t_player_set_charm(save, t_item_get(db, 3)));
    OK(t_player_set_tint(save, 1, 255));
    ck_assert_str_eq(rows("[bcpw][eh][ars]*"),
                     "best=NULL charm='lamp' perks='swim|glide' weapon=2 ");
    ck_assert_str_eq(rows("s[ce][er]*"), "script='{\"a\":[1,2]}' seed='18446744073709551615' "
                                         "seen='2024-01-31T08:00:00.123Z' ");
    ck_assert_str_eq(player->name, " 007 'Zoë'\r\n");
    ck_assert_str_eq(player->motto, "");
    ck_assert(signbit(player->records.items[0].value));
    ck_assert_ptr_eq(player->weapon, t_item_get(db, 2));
    finish();
}
END_TEST

START_TEST(a_setter_adds_what_is_absent_with_its_defaults)
{
    start();
    OK(t_player_set_islands_name(save, 3, "Skye"));
    OK(t_player_append_islands_visits(save, -1, 9));
    ck_assert_str_eq(rows("islands*"),
                     "islands/-1/coins=7 islands/-1/name='' islands/-1/visits/0=9 "
                     "islands/3/coins=7 islands/3/name='Skye' islands/3/visits=X'' ");
    OK(t_player_set_pet_friend(save, &(t_pet){.name = "Tom"}));
    OK(t_player_append_route(save, 4));
    OK(t_player_append_grid_item(save, UINT64_MAX, 1));
    OK(t_player_set_reward_gold_amount(save, 60));
    ck_assert_str_eq(rows("[gpr][reo][itwu]*"),
                     "grid/18446744073709551615/0=1 pet/friend/friend=NULL pet/friend/name='Tom' "
                     "pet/name='Rex' reward/gold/amount=60 route/0=4 ");
    finish();
}
END_TEST

START_TEST(only_a_whole_member_replaces_another_in_a_union)
{
    start();
    OK(t_player_set_reward_gold(save, &(t_gold){5}));
    const t_reward inner = {.kind = T_REWARD_NOTHING, .nothing = &(t_nothing){0}};
    ck_assert_int_eq(t_player_append_reward_bundle_rewards(save, &inner), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_str_eq(rowcast_save_refusal(save), "reward: it holds gold, not bundle");
    OK(t_player_set_reward_bundle(save, &(t_bundle){{&inner, 1}}));
    ck_assert_str_eq(rows("reward*"), "reward/bundle/rewards/0/nothing=X'' ");
    OK(t_player_set_reward(save, (t_optional_reward){0}));
    ck_assert_str_eq(rows("reward*"), "reward=NULL ");
    finish();
}
END_TEST

START_TEST(any_text_stays_one_key)
{
    static const char *const keys[] = {"a",  "a/b", "a%2Fb", "",    "%",   "/", "a-",
                                       "a ", " a",  "7",     "007", "'\n", "稀"};
    const int count = sizeof keys / sizeof *keys;
    start();
    for (int i = 0; i < count; i++)
        OK(t_player_set_counts(save, keys[i], i));
    OK(t_player_remove_counts(save, "a"));
    ck_assert_str_eq(rows("counts/*%*"),
                     "counts/%=3 counts/%25=4 counts/%2F=5 counts/a%252Fb=2 counts/a%2Fb=1 ");
    ck_assert_uint_eq(player->counts.count, count - 1);
    for (int i = 1; i < count; i++)
        ck_assert_int_eq(*t_map_string_to_i32_get(player->counts, keys[i]), i);
    finish();
}
END_TEST

START_TEST(removing_an_element_moves_no_rows)
{
    start();
    const char *notes[] = {"a", "b", "c", "d"};
    OK(t_player_replace_notes(save, (t_list_of_string){notes, 4}));
    OK(t_player_remove_notes(save, 0));
    OK(t_player_replace_notes(save, (t_list_of_string){(const char *[]){"b", "d"}, 2}));
    OK(t_player_append_notes(save, player->notes.items[0]));
    ck_assert_str_eq(rows("notes*"), "notes/1='b' notes/3='d' notes/4='b' ");
    while (player->notes.count)
        OK(t_player_remove_notes(save, 0));
    ck_assert_ptr_null(player->notes.items);
    ck_assert_str_eq(rows("notes*"), "notes=X'' ");
    finish();
}
END_TEST

START_TEST(a_whole_map_may_come_in_any_order)
{
    start();
    t_entry_string_to_i32 entries[] = {{"b", 1}, {"a", 2}, {"b", 3}};
    ck_assert_int_eq(t_player_replace_counts(save, (t_map_string_to_i32){entries, 3}),
                     ROWCAST_ERROR_DATA);
    OK(t_player_replace_counts(save, (t_map_string_to_i32){entries, 2}));
    ck_assert_str_eq(json("counts"), "{\"a\":2,\"b\":1}");
    finish();
}
END_TEST

START_TEST(a_value_that_is_the_same_writes_nothing_and_moves_nothing)
{
    start();
    OK(t_player_set_name(save, "Ada"));
    OK(rowcast_save_flush(save, NULL));
    const char *name = player->name;
    size_t calls = disk.calls;
    OK(t_player_set_name(save, name));
    OK(t_player_set_settings(save, &player->settings));
    OK(t_player_set_gold(save, 1));
    OK(t_player_set_gold(save, 2000));
    OK(t_player_set_islands_coins(save, 1, 1));
    OK(t_player_remove_islands(save, 1));
    OK(rowcast_save_flush(save, NULL));
    ck_assert_uint_eq(disk.calls, calls);
    ck_assert_ptr_eq(player->name, name);
    finish();
}
END_TEST

#define REFUSED(call, status, words)                                                               \
    ck_assert_int_eq(call, ROWCAST_ERROR_##status);                                                \
    ASSERT_CONTAINS(rowcast_save_refusal(save), words)

START_TEST(a_refused_value_changes_nothing)
{
    start();
    t_stack stack = {t_item_get(db, 1), 1};
    for (int i = 0; i < 12; i++)
        OK(t_player_append_bag(save, &stack));
    REFUSED(t_player_remove_route(save, 0), NOT_FOUND, "route: it is absent");
    OK(t_player_append_route(save, 1));
    OK(rowcast_save_flush(save, NULL));
    const char *before = json("");
    size_t calls = disk.calls;
    t_pet loop = {"Ouro", &loop};
    REFUSED(t_player_set_settings_volume(save, 1.5F), DATA, "volume: 1.5 is outside the range");
    REFUSED(t_player_set_settings(save, &(t_settings){1, T_MODE_EASY, "x"}), DATA, "language:");
    REFUSED(t_player_set_settings_mode(save, 2), DATA, "2 is not a value of Mode");
    REFUSED(t_player_set_records(save, 2, 1), DATA, "2 is not a value of Mode");
    REFUSED(t_player_set_records(save, T_MODE_EASY, NAN), DATA, "not finite");
    REFUSED(t_player_set_perks(save, 8), DATA, "8 is not a value of Perk");
    REFUSED(t_player_set_seen(save, INT64_MAX), DATA, "year");
    REFUSED(t_player_set_islands_name(save, 4, "\xFF"), DATA, "not UTF-8");
    REFUSED(t_player_set_counts(save, NULL, 1), DATA, "NULL");
    REFUSED(t_player_set_script(save, "{"), DATA, "not JSON");
    REFUSED(t_player_set_script(save, ""), DATA, "not JSON");
    REFUSED(t_player_set_pet(save, &loop), DATA, "64 levels");
    REFUSED(t_player_set_weapon(save, &(t_item){9, "axe"}), DATA, "no Item has the id \"9\"");
    REFUSED(t_player_set_bag_item(save, 0, NULL), DATA, "not NULL");
    REFUSED(t_player_set_held_count(save, 2), DATA, "item: there is no value to start from");
    REFUSED(t_player_set_reward(save, (t_optional_reward){.present = true}), DATA, "member");
    REFUSED(t_player_append_bag(save, &stack), DATA, "bag: has 13 elements");
    REFUSED(t_player_remove_route(save, 0), DATA, "route: has 0 elements");
    REFUSED(t_player_set_bag_count(save, 12, 1), NOT_FOUND, "no such element");
    REFUSED(t_player_set_tint(save, SIZE_MAX, 1), NOT_FOUND, "no such element");
    REFUSED(t_player_remove_islands_visits(save, 4, 0), NOT_FOUND, "no such key");
    REFUSED(t_player_set_islands_visits(save, 4, 0, 1), NOT_FOUND, "no such element");
    REFUSED(t_player_replace_notes(save, (t_list_of_string){NULL, 1}), DATA, "no items");
    REFUSED(
        t_player_replace_counts(save, (t_map_string_to_i32){&(t_entry_string_to_i32){NULL, 1}, 1}),
        DATA, "NULL");
    REFUSED(t_player_remove_reward_bundle_rewards(save, 0), NOT_FOUND, "reward: it is absent");
    char *endless = test_keep(calloc((16 << 20) + 2, 1));
    REFUSED(t_player_set_name(save, memset(endless, 'a', (16 << 20) + 1)), DATA, "16 MiB");
    REFUSED(t_player_set_settings(save, NULL), ARGUMENT, "NULL");
    REFUSED(t_options_set_fullscreen(save, false), ARGUMENT, "another save");
    REFUSED(rowcast_save_remove(save, t_schema.saves[0], &(rowcast_key){0}, 1), ARGUMENT, "place");
    REFUSED(rowcast_save_commit(save), ARGUMENT, "no begin");
    ck_assert_ptr_null(t_options_view(save));
    OK(rowcast_save_flush(save, NULL));
    ck_assert_str_eq(json(""), before);
    ck_assert_uint_eq(disk.calls, calls);
    finish();
}
END_TEST

START_TEST(a_pattern_applies_or_names_the_library_that_it_needs)
{
    rowcast_report *report;
    rowcast_status status = t_profile_open(save_path(), NULL, NULL, &save, &report);
    if (!ROWCAST_WITH_PCRE2) {
        ASSERT_CONTAINS(save_said(report), "ROWCAST_WITH_PCRE2");
        return;
    }
    OK(status);
    OK(t_profile_set_tag(save, "XYZ"));
    REFUSED(t_profile_set_tag(save, "xyz"), DATA, "does not match the pattern");
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_field_with_no_value_to_start_from_is_named)
{
    rowcast_report *report;
    ck_assert_int_ne(t_startless_open(save_path(), NULL, NULL, &save, &report), ROWCAST_OK);
    ASSERT_CONTAINS(save_said(report),
                    ROWCAST_WITH_PCRE2 ? "Startless has no default for tag" : "ROWCAST_WITH_PCRE2");
}
END_TEST

START_TEST(a_renamed_save_keeps_its_fields_and_a_default_may_lack_its_record)
{
    start();
    OK(t_player_set_gold(save, 5));
    finish();
    save_edit(path, "DELETE FROM leaves WHERE path = 'weapon'");
    db = save_items(&t_schema, "id\tcode\n1\tsword\n");
    OK(t_hero_open(path, db, NULL, &save, NULL));
    ck_assert_int_eq(t_hero_view(save)->gold, 5);
    ck_assert_ptr_null(t_hero_view(save)->weapon);
    OK(rowcast_save_close(save, NULL));
    rowcast_close(db);
}
END_TEST

START_TEST(groups_nest_and_a_flush_inside_one_stores_only_what_is_committed)
{
    start();
    OK(t_player_set_name(save, "before"));
    OK(rowcast_save_begin(save));
    OK(t_player_set_gold(save, 1));
    OK(rowcast_save_begin(save));
    OK(t_player_set_name(save, "inner"));
    OK(rowcast_save_rollback(save));
    ck_assert_str_eq(player->name, "before");
    ck_assert_int_eq(player->gold, 1);
    OK(rowcast_save_flush(save, NULL));
    ck_assert_str_eq(save_rows(disk_copy(path), "[gn][oa]??"), "gold=2000 name='before' ");
    OK(rowcast_save_commit(save));
    ck_assert_str_eq(rows("gold"), "gold=1 ");

    rowcast_report *report;
    OK(rowcast_save_begin(save));
    OK(t_player_set_gold(save, 2));
    ck_assert_int_eq(rowcast_save_close(save, &report), ROWCAST_ERROR_ARGUMENT);
    ASSERT_CONTAINS(save_said(report), "a begin had no commit");
    open_player();
    ck_assert_int_eq(player->gold, 1);
    finish();
}
END_TEST

static void note(rowcast_save *from, const char *changed, void *heard)
{
    ck_assert_ptr_eq(from, save);
    *(const char **)heard = test_format("%s%s ", *(const char **)heard, changed);
}

START_TEST(a_listener_hears_of_its_path_and_what_is_above_and_below)
{
    start();
    const char *all = "";
    const char *coins = "";
    const char *settings = "";
    OK(rowcast_save_listen(save, "", note, (void *)&all));
    OK(rowcast_save_listen(save, "islands/3/coins", note, (void *)&coins));
    OK(rowcast_save_listen(save, "settings", note, (void *)&settings));
    OK(rowcast_save_listen(save, "reward/gold/amount", note, (void *)&coins));
    static const char *const wrong[] = {"gld",       "gold/",      "gold/x",
                                        "islands/x", "islands/03", "bag/a"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        REFUSED(rowcast_save_listen(save, wrong[i], note, NULL), NOT_FOUND, "has no path");
    }
    OK(t_player_set_islands_coins(save, 3, 1));
    OK(t_player_set_islands_coins(save, 3, 2));
    OK(t_player_set_islands_coins(save, 3, 2));
    OK(t_player_set_islands_coins(save, 33, 2));
    OK(t_player_remove_islands(save, 3));
    OK(t_player_set_settings(save, &(t_settings){0.5F, T_MODE_HARD, "en"}));
    ck_assert_str_eq(coins, "islands/3 islands/3/coins islands/3 ");
    ck_assert_str_eq(settings, "settings/mode ");

    all = "";
    OK(rowcast_save_begin(save));
    OK(t_player_set_gold(save, 1));
    OK(rowcast_save_rollback(save));
    OK(rowcast_save_begin(save));
    OK(t_player_append_notes(save, "a"));
    OK(t_player_append_notes(save, "b"));
    OK(t_player_remove_notes(save, 0));
    OK(t_player_set_notes(save, 0, "c"));
    ck_assert_str_eq(all, "");
    OK(rowcast_save_commit(save));
    ck_assert_str_eq(all, "notes/0 notes/1 notes notes/0 ");
    finish();
}
END_TEST

static void react_once(rowcast_save *from, const char *changed, void *heard)
{
    OK(rowcast_save_unlisten(from, "gold", react_once, heard));
    OK(t_player_set_gold(from, player->gold + 1));
    OK(t_player_set_done(from, true));
    ck_assert_int_eq(rowcast_save_close(from, NULL), ROWCAST_ERROR_ARGUMENT);
    note(from, changed, heard);
}

START_TEST(a_listener_may_set_and_unlisten)
{
    start();
    const char *once = "";
    const char *all = "";
    OK(rowcast_save_listen(save, "gold", react_once, (void *)&once));
    OK(rowcast_save_listen(save, "", note, (void *)&all));
    OK(t_player_set_gold(save, 1));
    ck_assert_int_eq(player->gold, 2);
    ck_assert_str_eq(once, "gold ");
    ck_assert_str_eq(all, "gold gold done ");
    REFUSED(rowcast_save_unlisten(save, "gold", react_once, (void *)&once), NOT_FOUND, "listener");
    finish();
}
END_TEST

START_TEST(a_ref_whose_target_has_gone_comes_back_with_it)
{
    start();
    const char *heard = "";
    OK(t_player_set_weapon(save, t_item_get(db, 3)));
    OK(t_player_append_bag(save, &(t_stack){t_item_get(db, 1), 1}));
    OK(t_player_append_bag(save, &(t_stack){t_item_get(db, 3), 2}));
    OK(rowcast_save_listen(save, "", note, (void *)&heard));
    rowcast_db *fewer = save_items(&t_schema, "id\tcode\n2\tshield\n1\tsword\n");
    rowcast_report *report;
    OK(rowcast_save_rebind(save, fewer, &report));
    ck_assert_str_eq(
        save_said(report),
        test_format("%s: warning: Player.weapon: no Item has the id \"3\"; it reads as "
                    "the default, and stays in the file\n"
                    "%s: warning: Player.bag/1: item: no Item has the id \"3\"; it is "
                    "left out, and stays in the file\n",
                    path, path));
    ck_assert_str_eq(heard, "weapon bag ");
    ck_assert_ptr_null(player->weapon);
    ck_assert_ptr_eq(player->bag.items[0].item, t_item_get(fewer, 1));
    rowcast_close(fewer);

    /* A record of the old db is taken by its key. */
    OK(t_player_remove_bag(save, 0));
    OK(t_player_append_bag(save, &(t_stack){t_item_get(db, 2), 3}));
    ck_assert_ptr_ne(player->bag.items[0].item, t_item_get(db, 2));
    OK(rowcast_save_rebind(save, db, NULL));
    ck_assert_ptr_eq(t_player_view(save), player);
    ck_assert_str_eq(json("bag"), "[{\"item\":3,\"count\":2},{\"item\":2,\"count\":3}]");
    ck_assert_ptr_eq(player->weapon, t_item_get(db, 3));

    /* Setting the field, even to what it reads as, lets go of the row. */
    OK(rowcast_save_rebind(save, NULL, NULL));
    OK(t_player_set_weapon(save, NULL));
    OK(t_player_replace_bag(save, player->bag));
    OK(rowcast_save_rebind(save, db, NULL));
    ck_assert_str_eq(rows("[bw][ae][ga]*"), "bag=X'' weapon=NULL ");
    finish();
}
END_TEST

START_TEST(a_lazy_db_loads_the_tables_that_refs_need)
{
    start();
    OK(t_player_set_weapon(save, t_item_get(db, 3)));
    rowcast_db *lazy;
    OK(rowcast_open(&t_schema, TEST_SOURCE_DIR "/tests/save", &(rowcast_options){.lazy = true},
                    &lazy, NULL));
    OK(rowcast_save_rebind(save, lazy, NULL));
    rowcast_close(lazy);
    ck_assert_str_eq(player->weapon->code, "lamp");
    finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "setters", the_first_run_stores_the_defaults, scalars_come_back_exactly,
        a_setter_adds_what_is_absent_with_its_defaults,
        only_a_whole_member_replaces_another_in_a_union, any_text_stays_one_key,
        removing_an_element_moves_no_rows, a_whole_map_may_come_in_any_order,
        a_value_that_is_the_same_writes_nothing_and_moves_nothing, a_refused_value_changes_nothing,
        a_pattern_applies_or_names_the_library_that_it_needs,
        a_field_with_no_value_to_start_from_is_named,
        a_renamed_save_keeps_its_fields_and_a_default_may_lack_its_record,
        groups_nest_and_a_flush_inside_one_stores_only_what_is_committed,
        a_listener_hears_of_its_path_and_what_is_above_and_below, a_listener_may_set_and_unlisten,
        a_ref_whose_target_has_gone_comes_back_with_it, a_lazy_db_loads_the_tables_that_refs_need);
}
