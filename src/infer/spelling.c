/* Spelling European letters in ASCII, and common East Asian words in English. */
#include "base/loose.h"
#include "base/utf8.h"
#include "infer/words.h"

#define LONGEST_NAME 64
#define EAST_ASIAN 0x3000

/** The first rows of the glossary tell keys and refs, even among words that it lacks. */
#define TELLING_ROWS 2

/** The Chinese, Japanese and Korean words that headers are most often made of. */
static const char *const glossary[][2] = {
    {"id", "编号 編號 番号 번호 아이디"},
    {"", "表"},
    {"index", "序号 序號 索引"},
    {"name", "名称 名稱 名字 名前 名 이름"},
    {"title", "标题 標題 タイトル 제목"},
    {"description", "描述 说明 說明 説明 설명"},
    {"note", "备注 備註 備考 메모 비고"},
    {"text", "文本 テキスト"},
    {"type", "类型 類型 タイプ 타입 유형"},
    {"kind", "种类 種類 종류"},
    {"category", "分类 分類 类别 類別 カテゴリ 분류"},
    {"quality", "品质 品質"},
    {"rarity", "稀有度 レアリティ レア度 희귀도"},
    {"class", "职业 職業 직업"},
    {"level", "等级 等級 レベル 레벨"},
    {"price", "价格 價格 価格 値段 가격"},
    {"cost", "消耗 コスト 비용"},
    {"count", "数量 數量 個数 수량"},
    {"chance", "概率 几率 機率 確率 확률"},
    {"max", "最大 최대"},
    {"min", "最小 최소"},
    {"hp", "生命 生命值 血量 体力 체력"},
    {"attack", "攻击 攻击力 攻擊 攻擊力 攻撃 攻撃力 공격 공격력"},
    {"defense", "防御 防御力 防禦 防禦力 방어 방어력"},
    {"damage", "伤害 傷害 ダメージ 피해"},
    {"speed", "速度 素早さ 속도"},
    {"exp", "经验 经验值 經驗 経験値 경험치"},
    {"time", "时间 時間 시간"},
    {"date", "日期 日付 날짜"},
    {"icon", "图标 圖標 アイコン 아이콘"},
    {"model", "模型 モデル"},
    {"path", "路径 路徑 パス 경로"},
    {"item", "道具 物品 アイテム 아이템"},
    {"weapon", "武器 무기"},
    {"equipment", "装备 裝備 装備 장비"},
    {"skill", "技能 スキル 스킬"},
    {"monster", "怪物 モンスター 몬스터"},
    {"enemy", "敌人 敵人 敵"},
    {"hero", "英雄 영웅"},
    {"character", "角色 キャラクター 캐릭터"},
    {"quest", "任务 任務 クエスト 퀘스트"},
    {"stage", "关卡 關卡 ステージ 스테이지"},
    {"map", "地图 地圖 マップ"},
    {"shop", "商店 ショップ 상점"},
    {"reward", "奖励 獎勵 報酬 보상"},
    {"drop", "掉落 ドロップ 드롭"},
    {"common", "普通 ノーマル コモン 일반"},
    {"rare", "稀有 レア 희귀"},
    {"epic", "史诗 史詩 エピック"},
    {"legendary", "传说 傳說 伝説 전설"},
};

/** From U+00C0 on: the letters without their accents. A space is no letter. */
static const char unaccented[] =
    "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuytyAaAaAaCcCcCcCcDdDdEeEeEeEeEe"
    "GgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlLlLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYy"
    "YZzZzZzs";

/** The small letters from U+03AC on, and from U+0430 on. Two spaces stand around a silent one. */
static const char greek[] =
    "a e i i y a v g d e z i th i k l m n x o p r s s t y f ch ps o i y o y o";
static const char cyrillic[] = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch  y  e "
                               "yu ya e e dj g ye dz i yi j lj nj c k i u dz";

bool rc_is_letter(uint32_t code)
{
    static const uint32_t signs[][2] = {{0x7B, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},
                                        {0x2000, 0x3004}, {0x3008, 0x303F}, {0xFE00, 0xFF65},
                                        {0xFFE0, 0x1FFFF}};
    for (size_t i = 0; i < RC_COUNT(signs); i++)
        if (code >= signs[i][0] && code <= signs[i][1])
            return false;
    return code > 'z' || rc_lower((char)code) >= 'a';
}

/** Takes a character, and returns it in ASCII if it has a spelling here. A sign is a space. */
static rc_text take_spelled(rc_text *name)
{
    if (rc_text_skip(name, "ß"))
        return rc_text_of("ss");
    rc_text letter = *name;
    uint32_t code = rc_utf8_take(name);
    letter.length -= name->length;
    if (code == '\'' || (code >= 0x300 && code < 0x370))
        return rc_text_of("");
    if (!rc_is_letter(code))
        return rc_is_digit(*letter.data) ? letter : rc_text_of(" ");
    if (code - 0xC0 < strlen(unaccented))
        return (rc_text){&unaccented[code - 0xC0], 1};
    if (code < 0x386 || code >= 0x460)
        return letter;
    char small[4];
    code = rc_utf8_take(&(rc_text){small, rc_name_fold(letter, small)});
    rc_text sounds = rc_text_of(code < 0x430 ? greek : cyrillic);
    for (code -= code < 0x430 ? 0x3AC : 0x430; code && sounds.length; code--)
        rc_text_take_until(&sounds, ' ');
    return sounds.length ? rc_text_take_until(&sounds, ' ') : letter;
}

/** Takes the longest word in the glossary's first `rows` from `text`. Its English, or NULL. */
static const char *take_english(rc_text *text, size_t rows)
{
    const char *english = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < rows; i++) {
        for (rc_text words = rc_text_of(glossary[i][1]); words.length;) {
            rc_text word = rc_text_take_until(&words, ' ');
            if (word.length > longest && word.length <= text->length &&
                memcmp(text->data, word.data, word.length) == 0) {
                english = glossary[i][0];
                longest = word.length;
            }
        }
    }
    *text = rc_text_after(*text, longest);
    return english;
}

/** Uses the glossary's first `rows`. False if some East Asian word is not among them. */
static bool spell(rc_buffer *into, rc_text name, size_t rows)
{
    bool is_whole = true;
    into->size = 0;
    while (name.length && into->size < LONGEST_NAME) {
        uint32_t code = rc_utf8_take(&(rc_text){name.data, name.length});
        bool is_east_asian = code >= EAST_ASIAN && rc_is_letter(code);
        const char *english = is_east_asian ? take_english(&name, rows) : NULL;
        if (english) {
            rc_buffer_printf(into, " %s ", english);
            continue;
        }
        is_whole &= !is_east_asian;
        rc_text letter = take_spelled(&name);
        rc_buffer_append(into, letter.data, letter.length);
    }
    return is_whole;
}

rc_text rc_spell(rc_store *store, rc_text name)
{
    rc_buffer spelled = {0};
    /* Half a translation would mislead. */
    if (!spell(&spelled, name, RC_COUNT(glossary)))
        spell(&spelled, name, TELLING_ROWS);
    return rc_store_take(store, &spelled);
}
