/* English for the Chinese, Japanese and Korean words that headers are most often made of. */
#include "infer/infer.h"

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

const char *rc_take_english(rc_text *text)
{
    const char *english = NULL;
    rc_text shortest_rest = *text;
    for (size_t i = 0; i < RC_COUNT(glossary); i++) {
        for (rc_text words = rc_text_of(glossary[i][1]); words.length;) {
            rc_text word = rc_text_take_until(&words, ' ');
            if (word.length <= text->length && text->length - word.length < shortest_rest.length &&
                memcmp(text->data, word.data, word.length) == 0) {
                english = glossary[i][0];
                shortest_rest = rc_text_after(*text, word.length);
            }
        }
    }
    *text = shortest_rest;
    return english;
}
