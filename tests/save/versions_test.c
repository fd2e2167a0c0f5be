/* One file under two versions of a schema, in both directions. */
#include <string.h>

#include "newer.rowcast.h"
#include "older.rowcast.h"
#include "saves.h"

static const char *path;
static rowcast_save *save;
static const rowcast_type *type;

/** Closes the save, and opens its file under `schema`. Returns the warnings. */
static const char *reopen(const rowcast_schema *schema)
{
    rowcast_report *report;
    OK(rowcast_save_close(save, NULL));
    save = NULL;
    if (!schema)
        return "";
    path = path ? path : save_path();
    type = schema->saves[0];
    OK(rowcast_save_open(schema, type, path, NULL, NULL, &save, &report));
    return save_said(report);
}

static const char *json(const char *field)
{
    return save_json(save, type, field);
}

static void start(const rowcast_schema *schema)
{
    path = NULL;
    reopen(schema);
}

START_TEST(new_fields_take_their_defaults_and_wider_types_keep_values)
{
    start(&older_schema);
    OK(older_player_set_score(save, 12));
    OK(older_player_set_level(save, 200));
    OK(older_player_set_perks(save, OLDER_PERK_SWIM));
    OK(older_player_set_mode(save, OLDER_MODE_HARD));
    OK(older_player_append_bag(save, &(older_stack){4}));
    reopen(&newer_schema);
    const newer_player *player = newer_player_view(save);
    ck_assert(!rowcast_save_is_new(save));
    ck_assert_int_eq(player->gems, 3);
    ck_assert_double_eq(player->score, 12);
    ck_assert_int_eq(player->level, 200);
    ck_assert_int_eq(player->perks, NEWER_PERK_SWIM);
    ck_assert_int_eq(player->mode, NEWER_MODE_HARD);
    ck_assert_str_eq(json("bag"), "[{\"enchantment\":\"\",\"count\":4}]");
    reopen(NULL);
}
END_TEST

START_TEST(a_rename_moves_the_rows_at_every_depth)
{
    start(&older_schema);
    OK(older_player_set_town_people(save, 5));
    OK(older_player_set_towns_people(save, OLDER_MODE_EASY, 6));
    OK(older_player_set_reward_coins_amount(save, 7));
    reopen(&newer_schema);
    ck_assert_str_eq(json("coins"), "100");
    ck_assert_str_eq(json("mode"), "\"gentle\"");
    ck_assert_str_eq(json("towns"), "{\"gentle\":{\"folk\":6,\"mayor\":\"nobody\"}}");
    OK(newer_player_set_coins(save, 101));
    reopen(NULL);
    ck_assert_str_eq(save_rows(path, "[cgrt][oie][iltw][nyda]*"),
                     "city/folk=5 coins=101 reward/money/amount=7 towns/gentle/folk=6 ");

    /* The older build cannot see the gold now, but it cannot harm it either. */
    reopen(&older_schema);
    OK(older_player_set_gold(save, 1));
    ASSERT_CONTAINS(reopen(&newer_schema),
                    "Player.gold: the file also has this value as \"coins\"");
    ck_assert_str_eq(json("coins"), "101");
    reopen(NULL);
}
END_TEST

START_TEST(an_older_build_keeps_what_it_does_not_know)
{
    start(&newer_schema);
    OK(newer_player_set_gems(save, 50));
    OK(newer_player_set_towns_mayor(save, NEWER_MODE_HARD, "Ada"));
    OK(newer_player_set_towns_mayor(save, NEWER_MODE_GENTLE, "Bo"));
    for (int i = 0; i < 4; i++)
        OK(newer_player_append_bag(save, &(newer_stack){test_format("e%d", i), i}));
    ASSERT_CONTAINS(reopen(&older_schema), "Player.towns/gentle: \"gentle\" is not a Mode");
    OK(older_player_set_towns(save, OLDER_MODE_HARD, &(older_town){9}));
    OK(older_player_remove_bag(save, 0));
    OK(older_player_replace_bag(save, (older_list_of_stack){(older_stack[]){{1}, {3}}, 2}));
    OK(older_player_set_bag(save, 1, &(older_stack){30}));
    OK(older_player_set_retired(save, 8));
    reopen(&newer_schema);
    ck_assert_str_eq(json("gems"), "50");
    ck_assert_str_eq(json("towns.hard.mayor"), "\"Ada\"");
    ck_assert_str_eq(json("towns.gentle.mayor"), "\"Bo\"");
    ck_assert_str_eq(json("bag"), "[{\"enchantment\":\"e1\",\"count\":1},"
                                  "{\"enchantment\":\"e3\",\"count\":30}]");
    OK(rowcast_save_set(save, type, NULL, 0, newer_player_view(save)));
    reopen(&older_schema);
    ck_assert_str_eq(json("retired"), "8");
    reopen(NULL);
}
END_TEST

START_TEST(an_unknown_flag_costs_the_player_no_other)
{
    start(&newer_schema);
    OK(newer_player_set_perks(save, NEWER_PERK_FLY | NEWER_PERK_SWIM));
    ASSERT_CONTAINS(reopen(&older_schema), "Player.perks: \"fly\" is not a Perk");
    ck_assert_str_eq(json("perks"), "[\"swim\"]");
    reopen(&newer_schema);
    ck_assert_str_eq(json("perks"), "[\"fly\",\"swim\"]");

    /* Setting what holds them keeps the unknown one, and setting them does not. */
    reopen(&older_schema);
    older_player copy = *older_player_view(save);
    copy.gold++;
    OK(rowcast_save_set(save, type, NULL, 0, &copy));
    ASSERT_CONTAINS(reopen(&older_schema), "\"fly\" is not a Perk");
    OK(older_player_set_perks(save, OLDER_PERK_SWIM));
    ck_assert_ptr_null(strstr(reopen(&older_schema), "perks"));
    reopen(NULL);
}
END_TEST

static void write_misfits(void)
{
    start(&older_schema);
    OK(older_player_set_level(save, 300));
    OK(older_player_set_title(save, "Archduke"));
    OK(older_player_set_mode(save, OLDER_MODE_INSANE));
    OK(older_player_set_home(save, 9));
    OK(older_player_set_towns_people(save, OLDER_MODE_INSANE, 4));
    OK(older_player_replace_stars(save, (older_list_of_i32){(int32_t[]){1, 5, 2, 3, 0}, 5}));
    OK(older_player_replace_slots(save, (uint8_t[]){1, 2, 3, 4}));
    OK(older_player_set_reward_curse_turns(save, 2));
}

START_TEST(a_value_that_no_longer_fits_is_a_warning_and_stays)
{
    write_misfits();
    const char *said = reopen(&newer_schema);
    static const char *const warnings[] = {
        "level: 300 is not a value of u8",   "title: has 8 characters",
        "mode: \"insane\" is not a Mode",    "home: what is stored is no Place",
        "towns/insane: \"insane\" is not",   "stars/1: 5 is outside the range",
        "stars/4: there is room for only 3", "slots/3: u8[2] has no such element",
        "reward: \"curse\" is not a member",
    };
    for (size_t i = 0; i < sizeof warnings / sizeof *warnings; i++)
        ASSERT_CONTAINS(said, test_format("warning: Player.%s", warnings[i]));
    ASSERT_CONTAINS(json(""), "\"level\":1,");
    ASSERT_CONTAINS(json(""), "\"title\":\"none\",\"mode\":\"hard\"");
    ASSERT_CONTAINS(json(""), "\"towns\":{},\"stars\":[1,2,3],\"slots\":[1,2],\"reward\":null");

    /* Setting what holds them is not setting them. */
    newer_player copy = *newer_player_view(save);
    copy.gems++;
    copy.stars.count--;
    OK(rowcast_save_set(save, type, NULL, 0, &copy));
    OK(newer_player_set_home_x(save, 4));
    OK(newer_player_append_stars(save, 2));
    reopen(&older_schema);
    ASSERT_CONTAINS(json(""),
                    "\"level\":300,\"score\":0,\"title\":\"Archduke\",\"mode\":\"insane\"");
    ASSERT_CONTAINS(json(""), "\"home\":9,");
    ASSERT_CONTAINS(json(""),
                    "{\"insane\":{\"people\":4}},\"stars\":[1,5,2,0,2],\"slots\":[1,2,3,4],"
                    "\"reward\":{\"type\":\"curse\",\"turns\":2}");
    reopen(&newer_schema);
    ck_assert_str_eq(json("home"), "{\"x\":4,\"y\":2}");
    reopen(NULL);
}
END_TEST

START_TEST(setting_a_field_to_what_it_reads_as_replaces_its_misfit)
{
    write_misfits();
    reopen(&newer_schema);
    const newer_player *player = newer_player_view(save);
    OK(newer_player_set_level(save, player->level));
    OK(newer_player_set_title(save, player->title));
    OK(newer_player_set_mode(save, player->mode));
    OK(newer_player_set_home(save, &player->home));
    OK(newer_player_replace_towns(save, player->towns));
    OK(newer_player_replace_stars(save, player->stars));
    OK(newer_player_replace_slots(save, player->slots));
    OK(newer_player_set_reward(save, player->reward));
    ck_assert_str_eq(reopen(&newer_schema), "");
    ck_assert_str_eq(json("stars"), "[1,2,3]");
    reopen(NULL);
}
END_TEST

START_TEST(a_failed_rebind_forgets_no_misfit)
{
    test_allocator allocator = {.failed = true};
    const rowcast_save_options options = {.allocator = &allocator.hooks, .delay_ms = 600000};
    for (size_t call = 1; allocator.failed; call += 1 + call / 4) {
        start(&older_schema);
        OK(older_player_set_home(save, 9));
        reopen(NULL);
        test_allocator_init(&allocator, 0);
        OK(newer_player_open(path, NULL, &options, &save, NULL));
        allocator.fail_at = allocator.calls + call;
        rowcast_save_rebind(save, NULL, NULL);
        allocator.fail_at = 0;
        OK(newer_player_set_home(save, &newer_player_view(save)->home));
        ck_assert_ptr_null(strstr(reopen(&newer_schema), "Player.home"));
        reopen(NULL);
    }
}
END_TEST

START_TEST(a_key_that_was_left_out_starts_afresh)
{
    start(&older_schema);
    reopen(NULL);
    save_edit(path, "INSERT INTO leaves VALUES ('towns/hard', 5), ('towns/easy', 6)");
    ASSERT_CONTAINS(reopen(&older_schema), "towns/hard: what is stored is no Town");
    OK(older_player_set_towns_people(save, OLDER_MODE_HARD, 1));
    OK(older_player_replace_towns(save, older_player_view(save)->towns));
    reopen(NULL);
    ck_assert_str_eq(save_rows(path, "towns*"), "towns/hard/people=1 ");
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("versions", new_fields_take_their_defaults_and_wider_types_keep_values,
                      a_rename_moves_the_rows_at_every_depth,
                      an_older_build_keeps_what_it_does_not_know,
                      an_unknown_flag_costs_the_player_no_other,
                      a_value_that_no_longer_fits_is_a_warning_and_stays,
                      setting_a_field_to_what_it_reads_as_replaces_its_misfit,
                      a_failed_rebind_forgets_no_misfit, a_key_that_was_left_out_starts_afresh);
}
