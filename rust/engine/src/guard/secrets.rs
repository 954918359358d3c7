//! Which names mark a value as secret. docs/security.md publishes these lists.

/// Secret wherever they stand, even inside a longer word: no ordinary word holds them.
const ANYWHERE: &[&str] = &[
    "pwd",
    "password",
    "passwd",
    "passphrase",
    "passwort",
    "密码",
    "密碼",
    "口令",
    "密钥",
    "密鑰",
    "秘钥",
    "私钥",
    "私鑰",
    "令牌",
    "盐值",
    "卡号",
    "卡號",
    "验证码",
    "パスワード",
    "비밀번호",
];

/// Secret as a whole word, or run together from several.
fn is_secret_word(word: &[u8]) -> bool {
    matches!(
        word,
        b"pswd"
            | b"passcode"
            | b"passkey"
            | b"passhash"
            | b"psw"
            | b"pw"
            | b"salt"
            | b"secret"
            | b"token"
            | b"credential"
            | b"jwt"
            | b"otp"
            | b"totp"
            | b"cvv"
            | b"cvc"
            | b"ssn"
            | b"mima"
            | b"cookie"
            | b"authorization"
            | b"privatekey"
            | b"privkey"
            | b"apikey"
            | b"accesskey"
            | b"appkey"
            | b"authkey"
            | b"signkey"
            | b"signingkey"
            | b"encryptkey"
            | b"encryptionkey"
            | b"aeskey"
            | b"masterkey"
            | b"sessionkey"
            | b"sshkey"
            | b"cardno"
            | b"cardnum"
            | b"cardnumber"
            | b"ccnumber"
            | b"creditcard"
            | b"debitcard"
            | b"bankcard"
            | b"idcard"
            | b"pincode"
            | b"securitycode"
            | b"securityanswer"
            | b"recoverycode"
            | b"verifycode"
            | b"verificationcode"
            | b"smscode"
            | b"connectionstring"
    )
}

/// Secret as a name's last word: `dbPass` is, `passRate` is not.
fn is_secret_ending(word: &[u8]) -> bool {
    matches!(word, b"pass" | b"pin")
}

/// Words after `pass` that make it secret, as in the column `pass_word`.
fn completes_pass(word: &[u8]) -> bool {
    matches!(
        word.strip_suffix(b"s").unwrap_or(word),
        b"word" | b"wd" | b"phrase" | b"md" | b"sha" | b"new" | b"old" | b"str" | b"enc" | b"encrypted"
    )
}

/// Words before such an ending that show it to mean something else.
fn is_harmless_lead(word: &[u8]) -> bool {
    matches!(word, b"is" | b"boarding" | b"season" | b"day" | b"by" | b"audit" | b"check" | b"map")
}

/// Words that old code writes hard against a secret one, as in `accesstoken` or `tokenhash`.
const COMPANIONS: &[&str] = &[
    "access",
    "admin",
    "api",
    "app",
    "auth",
    "aws",
    "bearer",
    "client",
    "confirm",
    "csrf",
    "db",
    "enc",
    "encrypted",
    "ftp",
    "hash",
    "hashed",
    "id",
    "jwt",
    "key",
    "login",
    "mail",
    "md",
    "my",
    "new",
    "oauth",
    "old",
    "pay",
    "plain",
    "refresh",
    "reset",
    "root",
    "rsa",
    "secret",
    "session",
    "smtp",
    "str",
    "sys",
    "user",
    "value",
    "xsrf",
];

/// The most letters that the word lists could match; a longer run is no word of ours.
const LONGEST: usize = 32;

/// Whether a property, map key or argument of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    if holds_unmistakable(name) {
        return true;
    }
    // The previous word and this one, lowercased, side by side.
    let mut letters = [0; 2 * LONGEST];
    let (mut previous, mut ends_secret) = (0, false);
    for word in words(name.as_bytes()) {
        let word = if word.len() > LONGEST { b"-" } else { word };
        let end = previous + word.len();
        letters[previous..end].copy_from_slice(word);
        letters[previous..end].make_ascii_lowercase();
        let (before, this) = letters[..end].split_at(previous);
        let pair = &letters[..end];
        if is_secret_run(this)
            || previous > 0 && (is_listed(pair) || before.ends_with(b"pass") && completes_pass(this))
        {
            return true;
        }
        ends_secret = is_secret_ending(this) && !is_harmless_lead(before)
            || pair.ends_with(b"sessionid") && is_login_session(name);
        letters.copy_within(previous..end, 0);
        previous = word.len();
    }
    ends_secret
}

fn holds_unmistakable(name: &str) -> bool {
    let bytes = name.as_bytes();
    // Every ASCII entry starts with a "p", which keeps the usual name to one quick scan.
    let starts = |at: usize, part: &str| {
        bytes.get(at..at + part.len()).is_some_and(|found| found.eq_ignore_ascii_case(part.as_bytes()))
    };
    (0..bytes.len())
        .filter(|at| matches!(bytes[*at], b'p' | b'P' | 0xE0..))
        .any(|at| ANYWHERE.iter().any(|part| starts(at, part)))
}

/// A course or a sale has sessions too, and their ids are ordinary keys.
fn is_login_session(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let lead = letters.to_ascii_lowercase().strip_suffix("sessionid").map(str::to_owned);
    lead.is_some_and(|lead| ["", "j", "http", "web", "login", "auth", "user"].contains(&lead.as_str()))
}

fn is_listed(word: &[u8]) -> bool {
    is_secret_word(word) || word.strip_suffix(b"s").is_some_and(is_secret_word)
}

fn is_secret_run(word: &[u8]) -> bool {
    // Comparing one letter first spares the usual word eighty calls to memcmp.
    let follows = |companion: &[u8]| {
        companion.first() == word.first()
            && word.strip_prefix(companion).is_some_and(|rest| is_listed(rest) || is_secret_ending(rest))
    };
    let leads = |companion: &[u8]| {
        companion.last() == word.last() && word.strip_suffix(companion).is_some_and(is_listed)
    };
    is_listed(word)
        || word.len() >= 5
            && COMPANIONS
                .iter()
                .map(|companion| companion.as_bytes())
                .any(|companion| follows(companion) || leads(companion))
}

/// Runs of ASCII letters, cut where the case turns: `APIKey2fa` gives `API`, `Key` and `fa`.
fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|byte| !byte.is_ascii_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let starts_word = |at: &usize| {
                // A closing "s" is a plural, as in `JWTs`.
                let lower_follows =
                    run.get(at + 1).is_some_and(u8::is_ascii_lowercase) && run[at + 1..] != *b"s";
                run[*at].is_ascii_uppercase() && (run[at - 1].is_ascii_lowercase() || lower_follows)
            };
            let (word, rest) = run.split_at((1..run.len()).find(starts_word).unwrap_or(run.len()));
            run = rest;
            (!word.is_empty()).then_some(word)
        })
    })
}
