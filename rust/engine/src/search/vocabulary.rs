//! What search knows of words: which mean the same, and which mean nothing.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::words::stem;

/// What tools do. Each line is one meaning.
const ACTIONS: &str = "
    find select query list get search fetch retrieve lookup show view read browse display \
      查询 查找 搜索 查看 获取 列表 列出 检索 显示 查詢 獲取 検索 取得 一覧 照会 表示 参照 探
    create add insert new register 新增 添加 创建 新建 增加 注册 創建 追加 作成 登録 新規
    update edit modify change alter amend 修改 更新 编辑 更改 变更 編輯 変更 編集 修正
    delete remove erase drop del 删除 移除 删掉 刪除 削除 消去
    clear clean purge 清空 清除 清理 クリア
    save store 保存
    export download 导出 下载 導出 エクスポート ダウンロード
    import upload 导入 上传 導入 インポート アップロード
    calculate compute calc 计算 計算
    count 统计 統計 集計 件数
    run execute invoke exec 执行 运行 執行 実行
    cancel revoke 取り消 取消 撤销 キャンセル
    send 发送 發送 送信
    check verify validate 校验 验证 检查 検証 確認
    reset 重置 リセット
    enable activate 启用 有効
    disable deactivate 停用 禁用 無効
    approve 审批 审核 承認
    refresh reload 刷新
    buy purchase 购买 采购 購入";

/// What business software is about: abbreviations from code, and the words of descriptions in Chinese and Japanese.
const THINGS: &str = "
    user 用户 用戶 ユーザ
    person people
    customer 客户 客戶 顧客 カスタマ
    member 会员 会員
    employee staff emp 员工 社員 従業員
    department dept 部门 部門 部署
    organization organisation org 组织 机构 組織
    role 角色 ロール
    permission perm privilege 权限 權限 権限
    password pwd passwd 密码 密碼 パスワード
    login signin logon 登录 登陆 登錄 ログイン
    logout signout 退出 登出 ログアウト
    account acct 账户 账号 帳戶 アカウント 口座
    configuration config cfg setting 配置 设置 設定
    parameter param 参数 パラメータ
    dictionary dict 字典 辞書
    menu 菜单 メニュー
    log 日志 日誌 ログ
    operation oper 操作
    job task 任务 任務 タスク ジョブ
    notice notification announcement 通知 公告
    message msg 消息 メッセージ
    email mail 邮件 邮箱 メール
    phone telephone tel 电话 手机 電話
    address addr 地址 住所
    file 文件 ファイル
    document doc 文档 文書 ドキュメント
    image picture photo img pic 图片 画像 写真
    order 订单 訂單 注文 受注
    product goods 商品 产品 產品 製品
    inventory stock 库存 庫存 在庫
    price cost 价格 價格 価格
    payment pay 支付 付款 支払 決済
    refund 退款 返金
    invoice bill 发票 账单 請求書
    amount amt 金额 金額
    quantity qty 数量
    category 分类 类别 カテゴリ
    supplier vendor 供应商 仕入先
    warehouse 仓库 倉庫
    contract 合同 契約
    project 项目 プロジェクト
    report 报表 报告 レポート 帳票
    comment 评论 コメント
    information info detail 信息 详情 详细 情報 詳細
    statistics stats
    status 状态 狀態 状態 ステータス
    history 历史 履歴
    database db 数据库 データベース
    repository repo
    application app 应用 アプリ
    cache 缓存 キャッシュ
    server 服务器 サーバ";

const FILLERS: &str = "
    a about after again all also am an and any are as at be because been before being both but by can could d did do does
    doing during each for from further had has have having he hello her here hers him his hi how i if in into is it its
    itself just kindly let like ll m me might more most much must my myself need no nor not of on once only or other our
    ours own please re s same shall she should so some such t than thank thanks that the their theirs them then there these
    they this those through to too until us ve very via want was we were what when where which while who whom why will
    wish with would you your yours yourself";

/// One of the lines above.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Meaning {
    line: usize,
    pub(super) is_action: bool,
}

/// The bit of the first action, after the empty line.
pub(super) const FINDING: u32 = 1 << 1;

impl Meaning {
    /// Each action has a bit of its own.
    pub(super) fn action(self) -> u32 {
        if self.is_action { 1 << self.line } else { 0 }
    }
}

/// The most characters in a Chinese or Japanese word above.
pub(super) const LONGEST_WORD: usize = 6;

/// The meaning of a stem, or of a Chinese or Japanese word.
pub(super) fn meaning(stemmed: &str) -> Option<Meaning> {
    static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
        let mut meanings = HashMap::default();
        for (lines, is_action) in [(ACTIONS, true), (THINGS, false)] {
            for (line, words) in lines.lines().enumerate() {
                meanings.extend(
                    words
                        .split_whitespace()
                        .map(|word| (stem(&word.replace('ー', "")), Meaning { line, is_action })),
                );
            }
        }
        meanings
    });
    MEANINGS.get(stemmed).copied()
}

pub(super) fn is_filler(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLERS.split_whitespace().collect());
    ALL.contains(word)
}
