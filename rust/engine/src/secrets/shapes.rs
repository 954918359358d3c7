//! Secrets that are known by their own form: hashes, tokens, private keys, and logins in URLs.

use super::scrub::{Cut, run_end};

/// A token's prefix, the fewest characters that follow it, and what it is.
const TOKENS: &[(&str, usize, &str)] = &[
    ("ghp_", 30, "GitHub token"),
    ("gho_", 30, "GitHub token"),
    ("ghu_", 30, "GitHub token"),
    ("ghs_", 30, "GitHub token"),
    ("ghr_", 30, "GitHub token"),
    ("github_pat_", 30, "GitHub token"),
    ("glpat-", 20, "GitLab token"),
    ("glrt-", 20, "GitLab token"),
    ("xoxb-", 20, "Slack token"),
    ("xoxp-", 20, "Slack token"),
    ("xoxa-", 20, "Slack token"),
    ("xoxr-", 20, "Slack token"),
    ("xapp-", 20, "Slack token"),
    ("sk_live_", 16, "Stripe key"),
    ("sk_test_", 16, "Stripe key"),
    ("rk_live_", 16, "Stripe key"),
    ("whsec_", 24, "webhook secret"),
    ("sk-", 32, "API key"),
    ("AIza", 35, "Google API key"),
    ("GOCSPX-", 20, "Google client secret"),
    ("npm_", 36, "npm token"),
    ("pypi-", 50, "PyPI token"),
    ("hf_", 34, "Hugging Face token"),
    ("dckr_pat_", 20, "Docker token"),
    ("dop_v1_", 40, "DigitalOcean token"),
    ("shpat_", 32, "Shopify token"),
    ("glsa_", 32, "Grafana token"),
    ("AGE-SECRET-KEY-1", 40, "private key"),
];

/// What stands before a long word that is a token, or the start of one.
const LEADS: &[(&str, &str)] = &[
    ("Bearer ", "bearer token"),
    ("bearer ", "bearer token"),
    ("ya29.", "Google token"),
    ("SG.", "SendGrid key"),
    ("hvs.", "Vault token"),
];

/// The schemes of crypt(3) and of the PHC format, between dollar signs.
const CRYPT_SCHEMES: &[(&str, &str)] = &[
    ("2 2a 2b 2x 2y bcrypt-sha256", "bcrypt hash"),
    ("argon2i argon2d argon2id", "Argon2 hash"),
    ("pbkdf2 pbkdf2-sha1 pbkdf2-sha256 pbkdf2-sha512", "PBKDF2 hash"),
    ("7 s0 scrypt e0801 100801", "scrypt hash"),
    ("1 5 6 y gy md5 sha1 apr1 P H S shiro1 shiro2", "password hash"),
];

/// The schemes of LDAP, Dovecot and Spring Security, between braces, in lower case.
const BRACED_SCHEMES: &str = "noop bcrypt scrypt argon2 argon2i argon2id pbkdf2 ldap crypt md4 md5 smd5 sha ssha \
    sha-1 sha-256 sha256 sha384 sha512 ssha256 ssha384 ssha512 pkcs5s2 pbkdf2-sha256 pbkdf2-sha512 pbkdf2_sha256 \
    sha256-crypt sha512-crypt blf-crypt cipher";

/// The schemes of Django and PostgreSQL, before a dollar sign.
const LEADING_SCHEMES: &[&str] = &["pbkdf2_sha256", "pbkdf2_sha1", "SCRAM-SHA-256"];

/// The paths of hooks that anyone may post to who knows the rest of the URL.
const HOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    "open.feishu.cn/open-apis/bot/v2/hook/",
    "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=",
];

const LONGEST_SCHEME: usize = 40;
const SHORTEST_HASH: usize = 16;
/// The Java half does not send a shorter text that has none of `=:{<`.
const SHORTEST_TOKEN: usize = 20;

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// How much of a word is the end of an escape that starts before it, as in `\n`, `\u0026` or `%20`.
pub(super) fn escape_length(before: &str, word: &str) -> usize {
    match (before.as_bytes().last(), word.as_bytes()) {
        (Some(b'\\'), [b'n' | b'r' | b't', ..]) => 1,
        (Some(b'\\'), [b'u', b'0', b'0', b'2' | b'3', last, ..]) if last.is_ascii() => 5,
        (Some(b'%'), [b'0'..=b'3', last, ..]) if last.is_ascii_hexdigit() => 2,
        _ => 0,
    }
}

/// Words that are joined by dashes or slashes have neither digits nor both cases.
fn looks_random(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase)
}

/// The end of a hash's text. A JSON writer may have escaped its slashes and equals signs.
fn hash_end(text: &[u8], from: usize) -> usize {
    let mut end = from;
    loop {
        end = run_end(text, end, |byte| is_word(byte) || b"$./+=".contains(&byte));
        let rest = &text[end..];
        let escapes = run_end(rest, 0, |byte| byte == b'\\');
        end += match &rest[escapes..] {
            [b'/', ..] if escapes > 0 => escapes + 1,
            [b'u', b'0', b'0', b'3', b'd' | b'D', ..] if escapes > 0 => escapes + 5,
            // Between parameters, as in `m=65536,t=3`.
            [b',', b'a'..=b'z', b'=' | b'\\', ..] if escapes == 0 => 1,
            [b':', next, ..] if escapes == 0 && next.is_ascii_alphanumeric() => 1,
            _ => return end,
        };
    }
}

/// The short text after an opening sign, if the closing one follows it.
fn scheme(text: &str, opening: usize, closing: u8) -> Option<&str> {
    let length =
        text.as_bytes()[opening + 1..].iter().take(LONGEST_SCHEME).position(|byte| *byte == closing)?;
    Some(&text[opening + 1..][..length])
}

/// `$2a$10$...`, or `pbkdf2_sha256$...`.
pub(super) fn at_dollar(text: &str, at: usize) -> Option<Cut> {
    let named = |name| CRYPT_SCHEMES.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    let (start, what) = match LEADING_SCHEMES.iter().find(|lead| text[..at].ends_with(**lead)) {
        Some(lead) => (at - lead.len(), "password hash"),
        None => (at, named(scheme(text, at, b'$')?)?.1),
    };
    let end = hash_end(text.as_bytes(), at);
    (end - at >= SHORTEST_TOKEN).then(|| Cut::new(start..end, what))
}

/// `{bcrypt}...`, `{SSHA}...`, `{pbkdf2@SpringSecurity_v5_8}...`.
pub(super) fn at_brace(text: &str, at: usize) -> Option<Cut> {
    let whole = scheme(text, at, b'}')?;
    let name = whole.split('@').next()?;
    BRACED_SCHEMES.split(' ').find(|known| known.eq_ignore_ascii_case(name))?;
    let (bytes, start) = (text.as_bytes(), at + whole.len() + 2);
    if name == "noop" {
        let end = run_end(bytes, start, |byte| !byte.is_ascii_whitespace() && !b"\"'\\<".contains(&byte));
        return (end > start).then(|| Cut::new(at..end, "password"));
    }
    // Spring's message digests put their salt in braces too.
    let salt = run_end(bytes, start + 1, |byte| is_word(byte) || b"/+=".contains(&byte));
    let salted = bytes.get(start) == Some(&b'{') && bytes.get(salt) == Some(&b'}');
    let end = hash_end(bytes, if salted { salt + 1 } else { start });
    // In `/commits/{sha}/statuses` it is a place-holder.
    (end - start >= 13 && looks_random(&text[start..end])).then(|| Cut::new(at..end, "password hash"))
}

/// A key in PEM or PGP armour. One that was cut short has no last line.
pub(super) fn at_dash(text: &str, at: usize) -> Option<Cut> {
    text[at..].starts_with("-BEGIN ").then_some(())?;
    let title = scheme(text, at, b'-').filter(|title| title.contains("PRIVATE KEY"))?;
    let bytes = text.as_bytes();
    let body = run_end(bytes, at + 1 + title.len(), |byte| byte == b'-');
    // Instructions quote the first line alone.
    let start_of_body = &bytes[body..bytes.len().min(body + 256)];
    start_of_body.split(|byte| !byte.is_ascii_alphanumeric()).find(|run| run.len() >= SHORTEST_HASH)?;
    // A quote ends the string that holds the key, and the JSON around that must stay whole.
    let last = (body..bytes.len()).find(|at| bytes[*at] == b'"' || bytes[*at..].starts_with(b"--END "));
    let end = match last {
        Some(end) if bytes[end] == b'-' => {
            let dashes = run_end(bytes, end + 2, |byte| byte.is_ascii_uppercase() || byte == b' ');
            run_end(bytes, dashes, |byte| byte == b'-')
        }
        Some(quote) => text[..quote].trim_end_matches('\\').len(),
        None => bytes.len(),
    };
    (end > body).then(|| Cut::new(text[..at].trim_end_matches('-').len()..end, "private key"))
}

/// The login of a URL, the rest of a hook's URL, or Werkzeug's `pbkdf2:sha256:...`.
pub(super) fn at_colon(text: &str, at: usize) -> Option<Cut> {
    let (bytes, before, after) = (text.as_bytes(), &text[..at], &text[at + 1..]);
    if before.ends_with("pbkdf2") && after.starts_with("sha") || before.ends_with("scrypt") {
        let end = hash_end(bytes, at + 1);
        return (end - at > 2 * SHORTEST_HASH).then(|| Cut::new(at - 6..end, "password hash"));
    }
    let in_login = |byte: u8| !byte.is_ascii_whitespace() && !b"/\"\\<>".contains(&byte);
    if before.ends_with("oracle:thin") || before.ends_with("oracle:oci") {
        let slash = run_end(bytes, at + 1, |byte| is_word(byte) || byte == b'\\');
        let end = run_end(bytes, slash + 1, |byte| in_login(byte) && byte != b'@' && byte != b':');
        let has_login = bytes.get(slash) == Some(&b'/') && bytes.get(end) == Some(&b'@');
        return has_login.then(|| Cut::new(slash + 1..end, "password"));
    }
    let start = run_end(bytes, at + 1, |byte| byte == b'/' || byte == b'\\');
    (text[at..start].matches('/').count() == 2).then_some(())?;
    if let Some(hook) = HOOKS.iter().find(|hook| text[start..].starts_with(**hook)) {
        let end = run_end(bytes, start + hook.len(), |byte| is_word(byte) || byte == b'/');
        return (end > start + hook.len()).then(|| Cut::new(start + hook.len()..end, "webhook secret"));
    }
    // A password may hold any sign, even `@`, but before its colon these end the host.
    let user_end = run_end(bytes, start, |byte| in_login(byte) && !b":?#,;".contains(&byte));
    if bytes.get(user_end) == Some(&b':') {
        let port_end = run_end(bytes, user_end + 1, |byte| byte.is_ascii_digit());
        let is_port =
            port_end > user_end + 1 && bytes.get(port_end).is_some_and(|byte| b"?;,".contains(byte));
        let rest = &text[user_end + 1..run_end(bytes, user_end + 1, in_login)];
        let length = rest.rfind('@').filter(|length| *length > 0 && !is_port)?;
        return Some(Cut::new(user_end + 1..user_end + 1 + length, "password"));
    }
    // With no colon it is a user's name, unless it is too long for one or the scheme has no users.
    let length = text[start..user_end].rfind('@')?;
    let is_secret = length >= 24 || before.ends_with("redis") || before.ends_with("rediss");
    is_secret.then(|| Cut::new(start..start + length, "credential"))
}

/// A token that starts with a long word.
pub(super) fn at_word(text: &str, at: usize) -> Option<Cut> {
    let bytes = text.as_bytes();
    let start = at + escape_length(&text[..at], &text[at..]);
    let end = run_end(bytes, start, is_word);
    let word = &text[start..end];
    let dotted = || {
        let end = run_end(bytes, end, |byte| is_word(byte) || b".+/=~".contains(&byte));
        text[..end].trim_end_matches('.').len()
    };
    if word.starts_with("eyJ") && bytes.get(end) == Some(&b'.') && dotted() > end.max(start + SHORTEST_TOKEN)
    {
        return Some(Cut::new(start..dotted(), "JWT"));
    }
    let is_key_id = matches!(word.len(), 20 | 24)
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (["AKIA", "ASIA"].iter().any(|lead| word.starts_with(lead))
            && !word.bytes().any(|byte| matches!(byte, b'a'..=b'z' | b'0' | b'1' | b'8' | b'9'))
            || word.starts_with("LTAI"));
    if is_key_id {
        return Some(Cut::new(start..end, "access key"));
    }
    if word.len() == 40
        && text[..start].ends_with('*')
        && word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
    {
        return Some(Cut::new(start - 1..end, "MySQL password hash"));
    }
    let prefixed = TOKENS.iter().find(|(prefix, least, _)| {
        word.strip_prefix(prefix).is_some_and(|rest| rest.len() >= *least && looks_random(rest))
    });
    if let Some((.., what)) = prefixed {
        return Some(Cut::new(start..end, what));
    }
    let (_, what) = LEADS.iter().find(|(lead, _)| {
        let before = text[..start].strip_suffix(lead);
        before.is_some_and(|before| !before.ends_with(char::is_alphanumeric))
            && looks_random(word)
            && dotted() - start + lead.len() >= SHORTEST_TOKEN
    })?;
    Some(Cut::new(start..dotted(), what))
}
