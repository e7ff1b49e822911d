"""Words with which people ask about anything.

A workspace has too few posts for IDF to tell them from the names of its subjects.
"""

_ENGLISH = """
    actual advice advise along answer anybody appear appreciate appreciated approach aware basic
    basically behind bunch called case cause caused causing certain change changed check clear
    common consider correct correctly couple create created curious current describe described
    detail difference direction error everybody example exist existing expect expected experience
    explain fail failed failing figure fix fixed follow followed following general give guy guys
    happen happened happening inside issue large leading learn link long main mention message minor
    miss missing moment move multiple new normal note notice official officially old particular
    place point possibly prefer problem proper provide question quick quickly read real realize
    reason recent recently recommend regarding related reply result run running set share show
    shown similar simple simply single small solution solve somebody somehow somewhere sort
    specific straightforward stuff suggest suggestion supposed take talk tips trouble update
    updated usual various weird whole willing work worked working wrong
"""
_JAPANESE = """
    質問 回答 方法 解決 問題 理由 原因 特別 特定 同様 症状 状態 状況 対応
    対処 対策 可能 不可能 可能性 簡単 具体的 一般的 基本的 個人的 実際 関係 関連 内容
    対象 理解 認識 意味 部分 結果 現在 現状 以前 以外 上記 下記 参考 情報
    使用 利用 操作 表示 指定 追加 変更 発生 失敗 成功 存在 選択 自動 自動的
    初心者 有難 御座 是非 多分 全然 一応 一度 一回 何故 本当 相談 説明 記憶
    便利 最新 エラー オン オフ ダメ オススメ アドバイス パターン
"""

EVERYDAY_WORDS = frozenset(_ENGLISH.split()) | frozenset(_JAPANESE.split())
