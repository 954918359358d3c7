use crate::secrets::{Held, Place, is_secret};

mod rates;
mod text;

/// The names, parted by spaces or else by bars, that do not get the verdict.
fn misjudged(names: &str, place: Place, held: Held, secret: bool) -> Vec<&str> {
    let parted = names.split(if names.contains('|') { '|' } else { ' ' }).map(str::trim);
    parted.filter(|name| is_secret(name, place, held) != secret).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn secret_names_are_found_in_every_spelling() {
    let names = "password Password PASSWORD passWord user_password passwordHash userpassword2 passwords passwd pwd \
        oldPwd newpwd pwdhash PWD_MD5 pwd2 tradepwd FPWD pass_word USER_PASS_WORD userpass-words pass_phrase passMd5 \
        passSha256 passNew passOld passStr passEnc pass dbPass db.pass dbpass smtp-pass passPhrase pass_code salt \
        saltValue secret clientSecret clientsecret secretKey SECRETKEY secrets token accessToken accesstoken \
        ACCESS_TOKEN refreshTokens oauth2Token x-auth-token IDToken JWTs apiKey APIKey api_key apikey X-API-Key apiKeys \
        myapikey privateKey rsaPrivateKey privatekey accessKeyId credentials cardNo card_number CARDNO bankCardNo \
        creditCard CREDIT_CARD idCard cvv cvv2 ssn pin userPin pinCode otp sessionId loginSessionId JSESSIONID \
        Authorization Set-Cookie mima 密码 用户密码 密钥 令牌 银行卡号 パスワード psk wifiPsk preSharedKey snmpCommunity \
        communityString hmacKey licenseKey mnemonic passwordForMail tokenForUpload passwordHint";
    for place in [Place::Property, Place::Key] {
        assert_eq!(misjudged(names, place, Held::Text, true), NONE);
        assert_eq!(misjudged(names, place, Held::Harmless, false), NONE);
    }
}

#[test]
fn ordinary_names_that_hold_the_same_letters_are_left_alone() {
    let names = "passenger passengerName passport passed passRate isPass boardingPass bypass compass tokenizer \
        tokenized secretary secretariat basalt salty key keys keyword primaryKey sortKey publicKey monkey card \
        cardType discardNo postcardNote pinned pinyin spin shipping hotpot author authorizedBy session hash id \
        promotionSessionId userName orderNo value access 密度 号码 é 9 _  community communityName tokenType \
        nextPageToken passwordChangedAt passwordPolicy secretName cookieDomain authorizationUri saltLakeCity 密码修改时间";
    for place in [Place::Property, Place::Key] {
        assert_eq!(misjudged(names, place, Held::Text, false), NONE);
    }
}

#[test]
fn a_number_is_a_secret_only_where_it_is_the_code_itself() {
    let codes = "pin PIN userPin pinCode pinNumber otp otpCode cvv cvv2 cardNo cardNumber creditCardNumber ssn smsCode \
        password payPwd verificationCode 密码";
    let counts = "promptTokens max_tokens totalToken tokenCount tokens passwordLength pwdErrorCount pinAttempts \
        otpDigits passwordExpiresIn needPassword apiKeyId credentialId passNum isPass 密码错误次数";
    for place in [Place::Property, Place::Key] {
        for held in [Held::SmallNumber, Held::LargeNumber] {
            assert_eq!(misjudged(codes, place, held, true), NONE);
            assert_eq!(misjudged(counts, place, held, false), NONE);
        }
    }
}

#[test]
fn keys_that_are_data_are_told_from_keys_that_are_names() {
    let counted = "Salt Lake City|SALT_LAKE_CITY|Salt|Credit Card|CREDIT_CARD|creditCard|Sea Salt|Cookie|Secret|\
        Top Secret|Forgot password|Password reset|Day Pass|PASS|Bowling Pin|/api/token|/user/login/reset-pwd|API key";
    assert_eq!(misjudged(counted, Place::Key, Held::SmallNumber, false), NONE);
    let described = "Salt Lake City|Credit Card|Sea Salt|Chocolate Chip Cookie|Victoria's Secret|Token Ring";
    for held in [Held::Text, Held::Structure] {
        assert_eq!(misjudged(described, Place::Key, held, false), NONE);
    }
    let named =
        "Admin Password|API key|Access Token|Client Secret|Card Number|Credit Card Number|Wi-Fi password";
    assert_eq!(misjudged(named, Place::Key, Held::Text, true), NONE);
    assert_eq!(misjudged("Credit Card|creditCard", Place::Key, Held::LargeNumber, true), NONE);
    assert_eq!(misjudged("Card PIN|User password", Place::Key, Held::SmallNumber, true), NONE);
}

#[test]
fn a_long_name_hides_nothing() {
    assert!(is_secret(&format!("{}Token", "a".repeat(10_000)), Place::Key, Held::Text));
    assert!(!is_secret(&format!("api_{}_key", "a".repeat(10_000)), Place::Key, Held::Text));
}
