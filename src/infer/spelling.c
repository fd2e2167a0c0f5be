/* Spelling names of other scripts in ASCII, and common East Asian words in English. */
#include <stdlib.h>

#include "base/utf8.h"
#include "infer/words.h"

#define LONGEST_NAME 64
#define EAST_ASIAN 0x3000

/** The Chinese, Japanese and Korean words that headers are most often made of. Id comes first. */
static const char *const glossary[][2] = {
    {"id", "编号 編號 番号 번호 아이디"},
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
    {"", "表"},
};

/** Runs of characters that are one Latin letter each. A space is no letter. */
static const struct {
    uint32_t first;
    const char *letters;
} accented[] = {
    {0xC0, "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuytyAaAaAaCcCcCcCcDdDdEeEe"
           "EeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlLlLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUu"
           "UuUuUuUuWwYyYZzZzZzs"},
    {0x1A0, "Oo"},
    {0x1AF, "Uu"},
    {0x218, "SsTt"},
    {0x1EA0,
     "AaAaAaAaAaAaAaAaAaAaAaAaEeEeEeEeEeEeEeEeIiIiOoOoOoOoOoOoOoOoOoOoOoOoUuUuUuUuUuUuUuYyYyYyYy"}};

#define KANA                                                                                       \
    "<a a <i i <u u <e e <o o ka ga ki gi ku gu ke ge ko go sa za shi ji su zu se ze so zo ta da " \
    "chi ji - tsu zu te de to do na ni nu ne no ha ba pa hi bi pi fu bu pu he be pe ho bo po ma "  \
    "mi mu me mo <ya ya <yu yu <yo yo ra ri ru re ro <wa wa i e o n vu ka ke"

/** Runs of other small letters. `-` is silent, and `<` takes the place of a vowel before it. */
static const struct {
    uint32_t first;
    const char *sounds;
} alphabets[] = {
    {0xDF, "ss"},
    {0x3AC, "a e i i y a v g d e z i th i k l m n x o p r s s t y f ch ps o i y o y o"},
    {0x430, "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya "
            "e e dj g ye dz i yi j lj nj c k i u dz"},
    {0x5D0, "a b g d h v z kh t y kh k l m m n n s a f p ts ts k r sh t"},
    {0x621, "- a a w i y a b a t th j h kh d dh r z s sh s d t z a gh"},
    {0x640, "- f q k l m n h w a y"},
    {0x3041, KANA},
    {0x30A1, KANA " va vi ve vo - -"}};

/** The 3,755 commonest Chinese characters are in the order of their pinyin in GB 2312: so many
 * each. */
static const char pinyin[] =
    "2a 13ai 9an 3ang 9ao 18ba 8bai 15ban 12bang 17bao 15bei 4ben 6beng 24bi 12bian 4biao 4bie "
    "6bin 9bing 19bo 11bu 1ca 11cai 7can 5cang 5cao 5ce 2ceng 11cha 3chai 10chan 13chang 9chao "
    "6che 10chen 15cheng 16chi 5chong 12chou 16chu 1chuai 7chuan 6chuang 5chui 7chun 2chuo 12ci "
    "6cong 1cou 4cu 3cuan 8cui 3cun 6cuo 6da 12dai 15dan 5dang 12dao 3de 7deng 19di 16dian 9diao "
    "7die 9ding 1diu 10dong 7dou 15du 6duan 4dui 9dun 12duo 13e 1en 8er 8fa 17fan 11fang 12fei "
    "15fen 15feng 1fo 1fou 45fu 2ga 6gai 11gan 9gang 10gao 17ge 1gei 2gen 7geng 15gong 9gou 18gu "
    "6gua 3guai 11guan 3guang 16gui 3gun 6guo 1ha 7hai 19han 3hang 9hao 18he 2hei 4hen 5heng "
    "9hong 7hou 18hu 9hua 5huai 14huan 14huang 21hui 6hun 10huo 53ji 17jia 40jian 13jiang 28jiao "
    "27jie 20jin 25jing 2jiong 17jiu 25ju 7juan 10jue 11jun 4ka 5kai 6kan 7kang 4kao 15ke 4ken "
    "2keng 4kong 4kou 7ku 5kua 4kuai 2kuan 8kuang 11kui 4kun 4kuo 7la 3lai 15lan 7lang 9lao 2le "
    "11lei 3leng 34li 1lia 14lian 11liang 13liao 5lie 12lin 14ling 11liu 9long 6lou 20lu 14lv "
    "6luan 2lue 7lun 12luo 9ma 6mai 9man 6mang 12mao 1me 16mei 3men 8meng 14mi 9mian 8miao 2mie "
    "6min 6ming 1miu 17mo 3mou 15mu 7na 5nai 3nan 1nang 5nao 1ne 2nei 1nen 1neng 11ni 7nian "
    "2niang 2niao 7nie 1nin 6ning 4niu 4nong 3nu 1nv 1nuan 2nue 4nuo 1o 7ou 6pa 6pai 8pan 5pang "
    "7pao 9pei 2pen 14peng 17pi 4pian 4piao 2pie 5pin 9ping 8po 1pou 15pu 36qi 3qia 22qian 8qiang "
    "15qiao 5qie 11qin 13qing 2qiong 8qiu 13qu 11quan 8que 2qun 4ran 5rang 3rao 2re 10ren 2reng "
    "1ri 10rong 3rou 10ru 2ruan 3rui 2run 2ruo 3sa 4sai 4san 3sang 4sao 3se 1sen 1seng 9sha 2shai "
    "16shan 8shang 11shao 12she 16shen 11sheng 47shi 10shou 33shu 2shua 4shuai 2shuan 3shuang "
    "4shui 4shun 4shuo 16si 8song 4sou 12su 3suan 11sui 3sun 8suo 9ta 9tai 18tan 13tang 11tao 1te "
    "4teng 15ti 8tian 5tiao 3tie 10ting 13tong 4tou 11tu 2tuan 6tui 3tun 11tuo 7wa 2wai 17wan "
    "10wang 33wei 10wen 3weng 9wo 29wu 35xi 13xia 26xian 20xiang 18xiao 21xie 10xin 15xing 7xiong "
    "9xiu 19xu 10xuan 6xue 14xun 16ya 33yan 17yang 15yao 15ye 53yi 16yin 18ying 1yo 15yong 20you "
    "45yu 20yuan 10yue 12yun 3za 7zai 4zan 3zang 14zao 4ze 1zei 1zen 4zeng 14zha 6zhai 17zhan "
    "15zhang 10zhao 10zhe 16zhen 15zheng 43zhi 11zhong 14zhou 26zhu 2zhua 1zhuai 6zhuan 7zhuang "
    "6zhui 2zhun 11zhuo 15zi 7zong 4zou 8zu 2zuan 4zui 2zun 8zuo";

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

/** The word at `place` in a list, or "" past its end. */
static rc_text word_at(const char *list, size_t place)
{
    rc_text rest = rc_text_of(list);
    for (; place && rest.length; place--)
        rc_text_take_until(&rest, ' ');
    return rc_text_take_until(&rest, ' ');
}

/** False if `sound` is "". */
static bool add_sound(rc_buffer *into, rc_text sound)
{
    if (rc_text_skip(&sound, "<") && into->size && strchr("aeiou", into->data[into->size - 1]))
        into->size--;
    if (!rc_text_is(sound, "-"))
        rc_buffer_append(into, sound.data, sound.length);
    return sound.length > 0;
}

static bool spell_letter(rc_buffer *into, rc_text letter, uint32_t code)
{
    char small[4];
    rc_text folded = {small, rc_name_fold(letter, small)};
    uint32_t lower = folded.length ? rc_utf8_take(&folded) : code;
    for (size_t i = 0; i < RC_COUNT(alphabets); i++)
        if (add_sound(into, word_at(alphabets[i].sounds, lower - alphabets[i].first)))
            return true;
    for (size_t i = 0; i < RC_COUNT(accented); i++)
        if (code - accented[i].first < strlen(accented[i].letters))
            return add_sound(into, (rc_text){&accented[i].letters[code - accented[i].first], 1});
    return false;
}

/** Unicode has the syllables in the order of their first consonant, vowel and last consonant. */
static bool spell_hangul(rc_buffer *into, uint32_t code)
{
    uint32_t place = code - 0xAC00;
    return add_sound(into, word_at("g kk n d tt r m b pp s ss - j jj ch k t p h", place / 588)) &&
           add_sound(into, word_at("a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i",
                                   place / 28 % 21)) &&
           add_sound(into, word_at("- k k k n n n t l k m l l l p l m p p t t ng t t k t p t",
                                   place % 28));
}

/** Those characters in that order, or "" if the system does not know the encoding. */
static rc_text common_hanzi(rc_store *store)
{
    enum { COUNT = 3755, PER_ROW = 94 };
    char codes[COUNT][2];
    for (size_t i = 0; i < COUNT; i++) {
        codes[i][0] = (char)(0xB0 + i / PER_ROW);
        codes[i][1] = (char)(0xA1 + i % PER_ROW);
    }
    rc_buffer text = {0};
    rc_conversion outcome = rc_utf8_convert(RC_BYTES_OF(codes), "GB2312", &text);
    rc_require_memory(outcome != RC_CONVERSION_NO_MEMORY);
    return rc_store_take(store, &text);
}

static bool spell_hanzi(rc_store *store, rc_buffer *into, rc_text letter)
{
    if (!store->hanzi.data)
        store->hanzi = common_hanzi(store);
    const char *found = rc_text_find(store->hanzi, letter);
    size_t place = found ? (size_t)(found - store->hanzi.data) / letter.length : 0;
    for (rc_text rest = rc_text_of(pinyin); found && rest.length;) {
        rc_text sound = rc_text_take_until(&rest, ' ');
        size_t count = strtoul(rc_text_take_digits(&sound).data, NULL, 10);
        if (place < count)
            return rc_buffer_printf(into, " %.*s ", RC_TEXT_ARGS(sound));
        place -= count;
    }
    return false;
}

static bool has_kana(rc_text name)
{
    while (name.length)
        if (rc_utf8_take(&name) - 0x3041 < 0xC0)
            return true;
    return false;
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

/** False if it `translates` and meets an unknown word, since half a translation would mislead. */
static bool spell(rc_store *store, rc_buffer *into, rc_text name, bool translates)
{
    bool is_japanese = !translates && has_kana(name);
    into->size = 0;
    while (name.length && into->size < LONGEST_NAME) {
        rc_text rest = name;
        uint32_t code = rc_utf8_take(&rest);
        rc_text letter = {name.data, name.length - rest.length};
        bool is_east_asian = code >= EAST_ASIAN && rc_is_letter(code);
        const char *english =
            is_east_asian ? take_english(&name, translates ? RC_COUNT(glossary) : 1) : NULL;
        if (english) {
            rc_buffer_printf(into, " %s ", english);
            continue;
        }
        if (is_east_asian && translates)
            return false;
        name = rest;
        if (code == '\'' || (code >= 0x300 && code < 0x370))
            continue;
        if (!rc_is_letter(code) && !rc_is_digit(*letter.data))
            rc_buffer_puts(into, " ");
        else if (code < 0x80 ||
                 !(spell_letter(into, letter, code) || spell_hangul(into, code) ||
                   (is_east_asian && !is_japanese && spell_hanzi(store, into, letter))))
            rc_buffer_append(into, letter.data, letter.length);
    }
    return true;
}

rc_text rc_spell(rc_store *store, rc_text name)
{
    rc_buffer spelled = {0};
    if (!spell(store, &spelled, name, true))
        spell(store, &spelled, name, false);
    return rc_store_take(store, &spelled);
}
