use super::*;

#[test]
fn secret_names_are_found_in_every_spelling() {
    let names = "password Password PASSWORD passWord user_password passwordHash userpassword2 passwords passwd pwd \
        oldPwd newpwd pwdhash PWD_MD5 pwd2 tradepwd FPWD pass_word USER_PASS_WORD userpass-words pass_phrase passMd5 passSha256 passNew passOld passStr passEnc pass dbPass db.pass dbpass smtp-pass passPhrase pass_code salt saltValue \
        secret clientSecret clientsecret secretKey SECRETKEY secrets token accessToken accesstoken ACCESS_TOKEN \
        refreshTokens oauth2Token x-auth-token IDToken JWTs apiKey APIKey api_key apikey X-API-Key apiKeys myapikey \
        privateKey rsaPrivateKey privatekey accessKeyId credentials cardNo card_number CARDNO bankCardNo creditCard \
        idCard cvv cvv2 ssn pin userPin pinCode otp sessionId loginSessionId JSESSIONID Authorization Set-Cookie mima \
        密码 用户密码 密钥 令牌 银行卡号 パスワード";
    let missed: Vec<_> =
        names.split_whitespace().chain(["api key"]).filter(|name| !is_secret_name(name)).collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn ordinary_names_that_hold_the_same_letters_are_left_alone() {
    let names = "passenger passengerName passport passed passRate isPass boardingPass bypass compass tokenizer \
        tokenized secretary secretariat basalt salty key keys keyword primaryKey sortKey publicKey monkey card \
        cardType discardNo postcardNote pinned pinyin spin shipping hotpot author authorizedBy session hash id \
        promotionSessionId userName orderNo value access 密度 号码 é 9 _";
    let hit: Vec<_> = names.split_whitespace().chain([""]).filter(|name| is_secret_name(name)).collect();
    assert_eq!(hit, [""; 0]);
}

#[test]
fn the_published_list_is_true() {
    let page = include_str!("../../../../../docs/security.md");
    let row = |heading: &str| {
        page.lines()
            .find(|line| line.starts_with(&format!("| {heading}")))
            .unwrap()
            .split('`')
            .skip(1)
            .step_by(2)
    };
    for name in ["Anywhere", "As a word", "As the last word", "As the whole name"].into_iter().flat_map(row) {
        assert!(is_secret_name(name), "{name}");
    }
}

#[test]
fn a_long_name_hides_nothing() {
    assert!(is_secret_name(&format!("{}Token", "a".repeat(10_000))));
    assert!(!is_secret_name(&format!("api_{}_key", "a".repeat(10_000))));
}
