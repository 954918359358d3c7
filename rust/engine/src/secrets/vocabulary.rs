//! The words by which names are judged, all in lower case.

/// What kind of secret a word, or two run together, stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    /// Chosen or typed by a person, so it may be a short number.
    Code,
    /// Made by a machine, and long.
    Key,
    /// A payment or identity card, which may also be the name of a category.
    Card,
    /// Has an everyday meaning too, so it counts only as the name's main word.
    EverydayCode,
    /// Likewise, for a key.
    EverydayKey,
}

/// Codes wherever they stand, even inside a longer word: no ordinary word holds them.
pub(super) const UNMISTAKABLE: &[&str] = &["password", "passwd", "passphrase", "passwort", "pwd"];

/// The same, in scripts that put no spaces between words.
pub(super) const UNSPACED: &str = "密码 密碼 口令 密钥 密鑰 秘钥 私钥 私鑰 令牌 盐值 卡号 卡號 验证码 驗證碼 パスワード 暗証番号 비밀번호 пароль";

/// What follows one of those in a name that only describes the secret.
pub(super) const UNSPACED_DESCRIPTIONS: &str =
    "时间 日期 次数 数量 长度 策略 规则 类型 状态 强度 有效期 過期 过期";

pub(super) fn term(word: &[u8]) -> Option<Term> {
    Some(match word {
        b"pswd" | b"psw" | b"pw" | b"passcode" | b"storepass" | b"keypass" | b"challengeanswer"
        | b"motdepasse" | b"wachtwoord" | b"haslo" | b"mpin" | b"puk" | b"cvn" | b"unlockcode"
        | b"doorcode" | b"passhash" | b"mima" | b"kennwort" | b"senha" | b"contrasena" | b"otp" | b"totp"
        | b"hotp" | b"cvv" | b"cvc" | b"ssn" | b"pincode" | b"pinblock" | b"cardno" | b"cardnum"
        | b"cardnumber" | b"ccnum" | b"ccnumber" | b"securitycode" | b"securityanswer" | b"secretanswer"
        | b"recoverycode" | b"backupcode" | b"scratchcode" | b"verifycode" | b"verificationcode"
        | b"smscode" | b"captcha" | b"resetcode" | b"activationcode" | b"accesscode"
        | b"authorizationcode" | b"mfacode" | b"validationnumber" | b"socialsecurity" => Term::Code,
        b"credential" | b"creds" | b"jwt" | b"passkey" | b"webhookurl" | b"jwk" | b"xprv" | b"keypem"
        | b"privatepem" | b"factorseed" | b"faseed" | b"recoverywords" | b"resetlink" | b"magiclink"
        | b"psk" | b"privkey" | b"prikey" | b"apikey" | b"secretkey" | b"connectionstring"
        | b"snmpcommunity" | b"communitystring" | b"readcommunity" | b"writecommunity" | b"rocommunity"
        | b"rwcommunity" | b"trapcommunity" | b"mnemonic" | b"seedphrase" | b"recoveryphrase"
        | b"keymaterial" | b"keybytes" | b"kubeconfig" | b"basicauth" | b"authheader" | b"nthash"
        | b"lmhash" | b"ntlmhash" | b"codeverifier" | b"mfaseed" | b"secretid" | b"authtoken"
        | b"accesstoken" | b"refreshtoken" | b"pfx" | b"kek" => Term::Key,
        b"creditcard" | b"debitcard" | b"bankcard" | b"pan" | b"idcard" => Term::Card,
        b"pin" | b"pass" | b"secret" => Term::EverydayCode,
        b"token" | b"salt" | b"cookie" | b"authorization" | b"bearer" | b"keytab" | b"hmac" | b"keystore" => {
            Term::EverydayKey
        }
        _ => return word.strip_suffix(b"key").is_some_and(makes_key_secret).then_some(Term::Key),
    })
}

/// Most keys are a map's or a table's. After one of these words, a key is a cipher's or an account's.
fn makes_key_secret(word: &[u8]) -> bool {
    matches!(
        word,
        b"private"
            | b"priv"
            | b"privacy"
            | b"access"
            | b"app"
            | b"auth"
            | b"authentication"
            | b"sign"
            | b"signing"
            | b"signature"
            | b"encrypt"
            | b"encryption"
            | b"encrypted"
            | b"decrypt"
            | b"decryption"
            | b"enc"
            | b"crypto"
            | b"cipher"
            | b"symmetric"
            | b"aes"
            | b"des"
            | b"rsa"
            | b"hmac"
            | b"mac"
            | b"md"
            | b"master"
            | b"session"
            | b"ssh"
            | b"ssl"
            | b"tls"
            | b"shared"
            | b"preshared"
            | b"wpa"
            | b"wep"
            | b"wifi"
            | b"license"
            | b"licence"
            | b"activation"
            | b"reset"
            | b"recovery"
            | b"client"
            | b"consumer"
            | b"account"
            | b"subscription"
            | b"integration"
            | b"merchant"
            | b"mch"
            | b"partner"
            | b"pay"
            | b"security"
            | b"server"
            | b"admin"
            | b"webhook"
            | b"mfa"
            | b"radius"
            | b"unseal"
            | b"pem"
            | b"vpn"
            | b"ipsec"
            | b"tacacs"
            | b"network"
            | b"verifier"
            | b"factor"
            | b"totp"
            | b"sas"
            | b"deploy"
            | b"root"
            | b"tsig"
            | b"wrapping"
            | b"fcm"
            | b"vapid"
            | b"oauth"
            | b"developer"
    )
}

/// A word that leaves the secret before it the name's main word, as in `tokenValue` or `pinNew`.
pub(super) fn carries(word: &[u8]) -> bool {
    matches!(
        word,
        b"value"
            | b"val"
            | b"key"
            | b"hash"
            | b"hashed"
            | b"digest"
            | b"md"
            | b"sha"
            | b"str"
            | b"string"
            | b"text"
            | b"data"
            | b"byte"
            | b"hex"
            | b"base"
            | b"b"
            | b"content"
            | b"json"
            | b"info"
            | b"enc"
            | b"encoded"
            | b"encrypted"
            | b"plain"
            | b"raw"
            | b"new"
            | b"old"
            | b"confirm"
            | b"code"
            | b"no"
            | b"num"
            | b"number"
            | b"word"
            | b"wd"
            | b"phrase"
            | b"list"
            | b"map"
    )
}

/// A last word that makes the name one of a fact about a secret, as in `passwordPolicy`.
pub(super) fn describes(word: &[u8]) -> bool {
    matches!(
        word,
        b"type"
            | b"kind"
            | b"mode"
            | b"method"
            | b"format"
            | b"algorithm"
            | b"alg"
            | b"encoding"
            | b"encoder"
            | b"provider"
            | b"scheme"
            | b"version"
            | b"policy"
            | b"policie"
            | b"rule"
            | b"pattern"
            | b"regex"
            | b"strength"
            | b"level"
            | b"length"
            | b"len"
            | b"size"
            | b"digit"
            | b"count"
            | b"attempt"
            | b"retrie"
            | b"limit"
            | b"age"
            | b"ttl"
            | b"timeout"
            | b"period"
            | b"interval"
            | b"lifespan"
            | b"lifetime"
            | b"duration"
            | b"validity"
            | b"second"
            | b"minute"
            | b"hour"
            | b"day"
            | b"at"
            | b"on"
            | b"by"
            | b"date"
            | b"time"
            | b"timestamp"
            | b"expiry"
            | b"expiration"
            | b"expire"
            | b"expired"
            | b"changed"
            | b"updated"
            | b"modified"
            | b"required"
            | b"enabled"
            | b"enable"
            | b"disabled"
            | b"allowed"
            | b"flag"
            | b"status"
            | b"state"
            | b"name"
            | b"label"
            | b"title"
            | b"description"
            | b"alias"
            | b"owner"
            | b"holder"
            | b"brand"
            | b"issuer"
            | b"audience"
            | b"scope"
            | b"path"
            | b"file"
            | b"resource"
            | b"location"
            | b"endpoint"
            | b"field"
            | b"column"
            | b"param"
            | b"parameter"
            | b"attribute"
            | b"template"
            | b"question"
            | b"fingerprint"
            | b"username"
            | b"expression"
            | b"mapping"
            | b"criteria"
            | b"encryption"
            | b"month"
            | b"year"
            | b"four"
            | b"suffix"
            | b"prefix"
    )
}

/// A word just before a secret's that makes it something else, as in `nextPageToken` or `boardingPass`.
pub(super) fn disarms(before: &[u8], word: &[u8]) -> bool {
    match word {
        b"token" => matches!(
            before,
            b"page"
                | b"next"
                | b"paging"
                | b"pagination"
                | b"continuation"
                | b"cursor"
                | b"sync"
                | b"cancellation"
                | b"idempotency"
                | b"template"
                | b"search"
                | b"name"
        ),
        b"pass" | b"pin" => matches!(
            before,
            b"is"
                | b"boarding"
                | b"season"
                | b"day"
                | b"by"
                | b"audit"
                | b"check"
                | b"map"
                | b"first"
                | b"gate"
                | b"exam"
                | b"test"
                | b"gpio"
                | b"input"
                | b"output"
        ),
        b"cookie" => before == b"page",
        b"authorization" => matches!(before, b"prior" | b"work" | b"return" | b"travel"),
        _ => false,
    }
}

/// A word that makes a number a count or a switch, as in `maxToken` or `needPassword`.
pub(super) fn counts(word: &[u8]) -> bool {
    matches!(
        word,
        b"min"
            | b"max"
            | b"total"
            | b"count"
            | b"num"
            | b"used"
            | b"remaining"
            | b"prompt"
            | b"completion"
            | b"is"
            | b"has"
            | b"need"
            | b"require"
            | b"use"
            | b"enable"
            | b"force"
            | b"must"
            | b"show"
            | b"allow"
            | b"change"
            | b"update"
            | b"reset"
            | b"forgot"
            | b"wrong"
            | b"failed"
            | b"invalid"
    )
}

/// A word that often goes with a secret's, even with no break between, as in `accesstoken` or `tokenhash`.
pub(super) fn accompanies(word: &[u8]) -> bool {
    matches!(
        word,
        b"access"
            | b"admin"
            | b"api"
            | b"app"
            | b"auth"
            | b"aws"
            | b"bearer"
            | b"bot"
            | b"card"
            | b"client"
            | b"confirm"
            | b"csrf"
            | b"current"
            | b"db"
            | b"enc"
            | b"encrypted"
            | b"ftp"
            | b"hash"
            | b"hashed"
            | b"id"
            | b"jwt"
            | b"key"
            | b"login"
            | b"mail"
            | b"md"
            | b"my"
            | b"new"
            | b"oauth"
            | b"old"
            | b"pay"
            | b"plain"
            | b"refresh"
            | b"reset"
            | b"root"
            | b"rsa"
            | b"secret"
            | b"session"
            | b"shared"
            | b"smtp"
            | b"str"
            | b"sys"
            | b"user"
            | b"value"
            | b"xsrf"
    )
}

/// A course or a sale has sessions too, and their ids are ordinary keys.
pub(super) fn is_login_session(lead: &[u8]) -> bool {
    matches!(lead, b"" | b"j" | b"http" | b"web" | b"login" | b"auth" | b"user")
}

/// Whether a name leaves it to the value to show a secret. A key that identifies something may look random too.
pub(super) fn may_name_key(words: &[&[u8]]) -> bool {
    let identifies = |word: &&[u8]| {
        matches!(
            *word,
            b"public"
                | b"pub"
                | b"site"
                | b"primary"
                | b"foreign"
                | b"unique"
                | b"partition"
                | b"sort"
                | b"row"
                | b"hash"
                | b"cache"
                | b"lock"
                | b"idempotency"
                | b"dedup"
                | b"business"
                | b"object"
                | b"file"
                | b"image"
                | b"media"
                | b"storage"
                | b"resource"
                | b"product"
                | b"next"
                | b"last"
                | b"start"
        )
    };
    matches!(words, [lead @ .., b"key" | b"auth" | b"seed" | b"community"] if !lead.iter().any(identifies))
}
