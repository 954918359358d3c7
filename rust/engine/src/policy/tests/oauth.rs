use data_encoding::BASE64URL_NOPAD;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as P256, EcdsaKeyPair, KeyPair};

use super::*;

const ISSUER: &str = "https://login.test/realm";
const RESOURCE: &str = "https://shop.test/shop/mcp";
const JWKS: &str = "https://login.test/keys";
const NOW: u64 = 1_800_000_000;

struct Signer {
    jwk: Value,
    key: EncodingKey,
    header: Header,
}

impl Signer {
    fn new(id: &str) -> Self {
        let random = SystemRandom::new();
        let pkcs8 = EcdsaKeyPair::generate_pkcs8(&P256, &random).unwrap();
        let pair = EcdsaKeyPair::from_pkcs8(&P256, pkcs8.as_ref(), &random).unwrap();
        let [x, y] = [1..33, 33..65].map(|part| BASE64URL_NOPAD.encode(&pair.public_key().as_ref()[part]));
        Self {
            jwk: json!({"kty": "EC", "crv": "P-256", "kid": id, "x": x, "y": y}),
            key: EncodingKey::from_ec_der(pkcs8.as_ref()),
            header: Header { kid: Some(id.into()), ..Header::new(Algorithm::ES256) },
        }
    }

    /// A good token, but for `changes`.
    fn token(&self, changes: Value) -> String {
        let mut claims = json!({"iss": ISSUER, "aud": RESOURCE, "sub": "alice", "exp": NOW + 3_600});
        claims.as_object_mut().unwrap().extend(changes.as_object().cloned().unwrap());
        jsonwebtoken::encode(&self.header, &claims, &self.key).unwrap()
    }
}

fn rig(signer: &Signer) -> Rig {
    let rig = Rig::new(json!({"allowAnonymous": false, "publicUrl": RESOURCE, "oauth": {"issuer": ISSUER}}));
    let metadata = json!({"issuer": ISSUER, "jwks_uri": JWKS});
    rig.outside.put("https://login.test/.well-known/oauth-authorization-server/realm", metadata);
    let symmetric = json!({"kty": "oct", "kid": "shared", "k": "c2VjcmV0"});
    rig.outside.put(JWKS, json!({"keys": [{"kty": "later"}, symmetric, signer.jwk]}));
    rig
}

fn bearer(rig: &Rig, token: &str) -> String {
    rig.who("/mcp", &[("authorization", &format!("Bearer {token}"))])
}

fn fetches(rig: &Rig) -> usize {
    rig.outside.reads.lock().iter().filter(|url| *url == JWKS).count()
}

#[test]
fn a_token_needs_our_issuer_our_audience_and_a_lifetime() {
    let signer = Signer::new("1");
    let rig = rig(&signer);
    for (changes, expected) in [
        (json!({}), "alice"),
        (json!({"aud": ["other", format!("{RESOURCE}/")], "nbf": NOW + 20}), "alice"),
        (json!({"iss": "https://login.test/other"}), "401...issuer"),
        (json!({"aud": "https://shop.test"}), "401...audience"),
        (json!({"aud": null}), "401...audience"),
        (json!({"exp": NOW - 30}), "401...expired"),
        (json!({"exp": null}), "401...no expiry"),
        (json!({"nbf": NOW + 60}), "401...not valid yet"),
        (json!({"sub": null}), "401...no sub claim"),
        (json!({"sub": "anonymous"}), "401...reserved"),
        (json!({"cnf": {"jkt": "x"}}), "401...bound"),
    ] {
        assert_like(bearer(&rig, &signer.token(changes)), expected);
    }
    assert_eq!(fetches(&rig), 1);
}

#[test]
fn a_token_that_the_issuer_did_not_sign_is_refused() {
    let signer = Signer::new("1");
    let rig = rig(&signer);
    let symmetric = |id: &str, secret: &[u8]| {
        let header = Header { kid: Some(id.into()), ..Header::new(Algorithm::HS256) };
        Signer { jwk: Value::Null, key: EncodingKey::from_secret(secret), header }.token(json!({}))
    };
    let [good, other] = [json!({}), json!({"sub": "root"})].map(|changes| signer.token(changes));
    let [good, other] = [&good, &other].map(|token| token.split('.').collect::<Vec<_>>());
    for forged in [
        Signer::new("1").token(json!({})),
        symmetric("shared", b"secret"),
        symmetric("shared", b"c2VjcmV0"),
        symmetric("1", signer.jwk.to_string().as_bytes()),
        format!("{}.{}.", BASE64URL_NOPAD.encode(br#"{"alg":"none"}"#), good[1]),
        [good[0], other[1], good[2]].join("."),
    ] {
        assert_like(bearer(&rig, &forged), "401");
    }
    assert_eq!(fetches(&rig), 1);
}

#[test]
fn a_token_is_taken_only_from_the_authorization_header() {
    let signer = Signer::new("1");
    let (rig, token) = (rig(&signer), signer.token(json!({})));
    assert_eq!(bearer(&rig, &token), "alice");
    assert_like(rig.who(&format!("/mcp?api_key={token}"), &[]), "401");
    assert_like(rig.who(&format!("/mcp?access_token={token}"), &[]), "401");
    assert_like(rig.who("/mcp", &[("x-api-key", &token)]), "401");
}

#[test]
fn a_remembered_token_still_expires() {
    let signer = Signer::new("1");
    let (rig, token) = (rig(&signer), signer.token(json!({"exp": NOW + 60})));
    assert_eq!(bearer(&rig, &token), "alice");
    rig.world.advance(seconds(90));
    assert_like(bearer(&rig, &token), "401...expired");
}

#[test]
fn a_new_signing_key_is_fetched_on_sight_and_a_withdrawn_one_stops_working() {
    let (old, new) = (Signer::new("1"), Signer::new("2"));
    let (rig, old_token, new_token) = (rig(&old), old.token(json!({})), new.token(json!({})));
    assert_eq!(bearer(&rig, &old_token), "alice");
    rig.outside.put(JWKS, json!({"keys": [old.jwk, new.jwk]}));
    rig.world.advance(seconds(5));
    assert_eq!([bearer(&rig, &new_token), bearer(&rig, &old_token)], ["alice"; 2]);
    rig.outside.put(JWKS, json!({"keys": [new.jwk]}));
    rig.world.advance(seconds(600));
    assert_like(bearer(&rig, &old_token), "401");
    assert_eq!(fetches(&rig), 3);
}

#[test]
fn an_issuer_that_is_down_gives_503_until_its_keys_have_been_seen_once() {
    let signer = Signer::new("1");
    let (rig, token) = (rig(&signer), signer.token(json!({})));
    let documents = std::mem::take(&mut *rig.outside.documents.lock());
    assert_like(bearer(&rig, &token), "503");
    *rig.outside.documents.lock() = documents;
    rig.world.advance(seconds(5));
    assert_eq!(bearer(&rig, &token), "alice");
    rig.outside.documents.lock().clear();
    rig.world.advance(seconds(600));
    assert_eq!(bearer(&rig, &token), "alice");
}

#[test]
fn keys_are_never_taken_from_another_issuer_or_over_plain_http() {
    let signer = Signer::new("1");
    for (issuer, jwks) in [("https://other.test", JWKS), (ISSUER, "http://login.test/keys")] {
        let rig = rig(&signer);
        rig.outside.put(
            &format!("{ISSUER}/.well-known/openid-configuration"),
            json!({"issuer": issuer, "jwks_uri": jwks}),
        );
        rig.outside.put(jwks, json!({"keys": [signer.jwk]}));
        assert_like(bearer(&rig, &signer.token(json!({}))), "503");
    }
    assert_like(
        Rig::problems(json!({"publicUrl": RESOURCE, "oauth": {"issuer": "http://login.test"}})),
        "...https",
    );
    assert_like(Rig::problems(json!({"oauth": {"issuer": ISSUER}})), "oauth(...needs publicUrl");
}

#[test]
fn the_challenge_leads_to_metadata_that_names_the_public_url() {
    let rig = rig(&Signer::new("1"));
    let _tool = rig.tool("get", json!({"scopes": ["orders:read"]}));
    assert_eq!(
        rig.answer("POST", "/mcp", &[]).headers()["www-authenticate"],
        format!(
            r#"Bearer realm="mcp", scope="orders:read", resource_metadata="{RESOURCE}/.well-known/oauth-protected-resource""#
        )
    );
    for path in
        ["/mcp/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/shop/mcp"]
    {
        let metadata: Value = serde_json::from_str(body(&rig.answer("GET", path, &[]))).unwrap();
        assert_eq!(metadata["resource"], RESOURCE);
        assert_eq!(metadata["authorization_servers"], json!([ISSUER]));
        assert_eq!(metadata["scopes_supported"], json!(["orders:read"]));
    }
}

#[test]
fn too_few_scopes_ask_for_the_missing_ones_and_those_already_held() {
    let signer = Signer::new("1");
    let rig = rig(&signer);
    let [read, write, _admin] =
        ["read", "write", "admin"].map(|name| rig.tool(name, json!({"scopes": [name]})));
    for claims in [json!({"scope": "openid read", "tenant": 7}), json!({"scp": ["read"], "tenant": "7"})] {
        let authorization = format!("Bearer {}", signer.token(claims));
        let Admission::Admitted(caller) =
            rig.admit(head("POST", "/mcp", &[("authorization", &authorization)]))
        else {
            panic!()
        };
        assert_eq!(caller.attributes["tenant"], "7");
        let context = context((*caller).clone());
        assert_eq!(rig.call(&read, &context), "ran");
        assert_like(
            rig.call(&write, &context),
            r#"403...error="insufficient_scope", scope="read write", resource_metadata"#,
        );
    }
}

#[test]
fn only_an_access_token_is_admitted() {
    let mut signer = Signer::new("1");
    let rig = rig(&signer);
    let logout = json!({"http://schemas.openid.net/event/backchannel-logout": {}});
    for (media_type, claims, expected) in [
        (None, json!({}), "alice"),
        (Some("at+jwt"), json!({"nonce": "n"}), "alice"),
        (Some("application/AT+JWT"), json!({}), "alice"),
        (Some("JWT"), json!({"typ": "Bearer", "nonce": "n"}), "alice"),
        (Some("JWT"), json!({"scp": "read", "nonce": "n"}), "alice"),
        (Some("JWT"), json!({"tid": "t", "uti": "u", "azp": "client"}), "alice"),
        (Some("JWT"), json!({"nonce": "n"}), "401...an ID token"),
        (Some("JWT"), json!({"at_hash": "h", "scope": "read"}), "401...an ID token"),
        (None, json!({"c_hash": "h"}), "401...an ID token"),
        (Some("JWT"), json!({"typ": "ID"}), "401...an ID token"),
        (None, json!({"token_use": "id"}), "401...an ID token"),
        (Some("JWT"), json!({"tid": "t", "uti": "u", "roles": ["admin"]}), "401...an ID token"),
        (Some("JWT"), json!({"typ": "Refresh", "scope": "read"}), "401...a refresh token"),
        (Some("JWT"), json!({"events": logout}), "401...a logout token"),
        (Some("logout+jwt"), json!({}), "401...another kind"),
        (Some("application/secevent+jwt"), json!({}), "401...another kind"),
    ] {
        signer.header.typ = media_type.map(Into::into);
        assert_like(bearer(&rig, &signer.token(claims)), expected);
    }
}

#[test]
fn a_critical_extension_is_refused_and_any_other_is_ignored() {
    let signer = Signer::new("1");
    let (rig, token) = (rig(&signer), signer.token(json!({})));
    for (header, expected) in [
        (json!({"alg": "ES256", "policy": 1}), "alice"),
        (json!({"alg": "ES256", "policy": 1, "crit": ["policy"]}), "401...crit"),
        (json!({"alg": "ES256", "crit": []}), "401...crit"),
    ] {
        let signed = format!(
            "{}.{}",
            BASE64URL_NOPAD.encode(header.to_string().as_bytes()),
            token.split('.').nth(1).unwrap()
        );
        let signature = jsonwebtoken::crypto::sign(signed.as_bytes(), &signer.key, Algorithm::ES256).unwrap();
        assert_like(bearer(&rig, &format!("{signed}.{signature}")), expected);
    }
}

#[test]
fn a_stream_is_a_resource_of_its_own_whose_tokens_hold_only_there() {
    let signer = Signer::new("1");
    let rig = rig(&signer);
    let well_known = "/.well-known/oauth-protected-resource";
    for (path, other) in [("/sse", "/mcp/sse"), ("/mcp/sse", "/sse")] {
        let url = format!("https://shop.test/shop{path}");
        for (method, path) in [("GET", path), ("POST", &format!("{path}/message?sessionId=1"))] {
            let challenge = rig.answer(method, path, &[]).headers()["www-authenticate"].clone();
            assert_eq!(challenge, format!(r#"Bearer realm="mcp", resource_metadata="{url}{well_known}""#));
        }
        for place in [format!("{path}{well_known}"), format!("{well_known}/shop{path}")] {
            let metadata: Value = serde_json::from_str(body(&rig.answer("GET", &place, &[]))).unwrap();
            assert_eq!(metadata["resource"], url);
        }
        let [own, endpoints] =
            [&url, RESOURCE].map(|audience| format!("Bearer {}", signer.token(json!({"aud": audience}))));
        let who = |path: &str, token: &str| rig.who(path, &[("authorization", token)]);
        assert_eq!(
            [who(path, &own), who(&format!("{path}/message"), &own), who(path, &endpoints)],
            ["alice"; 3]
        );
        assert_like(who("/mcp", &own), "401...audience");
        assert_like(who(other, &own), "401...audience");
    }
}

fn rig_with(signer: &Signer, mut oauth: Value) -> Rig {
    oauth["jwksUrl"] = JWKS.into();
    let rig = Rig::new(json!({"allowAnonymous": false, "publicUrl": RESOURCE, "oauth": oauth}));
    rig.outside.put(JWKS, json!({"keys": [signer.jwk]}));
    rig
}

#[test]
fn where_the_audience_could_be_a_client_a_token_must_show_that_it_grants_access() {
    let signer = Signer::new("1");
    let rig = rig_with(&signer, json!({"issuer": ISSUER, "audience": "shop"}));
    for (mut claims, expected) in [
        (json!({}), "401...an ID token"),
        (json!({"azp": "shop", "auth_time": NOW}), "401...an ID token"),
        (json!({"azp": "assistant"}), "alice"),
        (json!({"client_id": "shop"}), "alice"),
        (json!({"scope": ""}), "alice"),
        (json!({"roles": ["export"]}), "alice"),
    ] {
        (claims["aud"], claims["iat"]) = ("shop".into(), NOW.into());
        assert_like(bearer(&rig, &signer.token(claims)), expected);
    }
}

fn call_holding(rig: &Rig, entry: &Arc<Entry>, token: &str) -> String {
    match rig.admit(head("POST", "/mcp", &[("authorization", &format!("Bearer {token}"))])) {
        Admission::Admitted(caller) => rig.call(entry, &context((*caller).clone())),
        refused => admitted(refused),
    }
}

#[test]
fn entras_scopes_are_asked_for_in_full_and_granted_in_short() {
    let signer = Signer::new("1");
    let entra = "https://login.microsoftonline.com/tenant/v2.0";
    for (issuer, audience, sign_in, in_tools, asked) in [
        (entra, "app", Value::Null, "", "api://app/"),
        ("https://sts.windows.net/tenant/", "api://shop", Value::Null, "", "api://shop/"),
        (entra, RESOURCE, Value::Null, "", "https://shop.test/shop/mcp/"),
        (entra, "app", json!(["offline_access", "api://shop/read"]), "", "api://shop/"),
        (ISSUER, "app", json!(["api://shop/read"]), "", "api://shop/"),
        (entra, "app", Value::Null, "api://app/", "api://app/"),
        // Okta's usual audience looks like Entra's.
        (ISSUER, "api://default", Value::Null, "", ""),
    ] {
        let rig = rig_with(&signer, json!({"issuer": issuer, "audience": audience, "signInScopes": sign_in}));
        let [read, write] =
            ["read", "write"].map(|name| rig.tool(name, json!({"scopes": [format!("{in_tools}{name}")]})));
        let challenge = rig.answer("POST", "/mcp", &[]).headers()["www-authenticate"].clone();
        assert_like(challenge.to_str().unwrap(), &format!("Bearer...{asked}read"));
        let token = signer.token(json!({"iss": issuer, "aud": audience, "scp": "read"}));
        assert_eq!(call_holding(&rig, &read, &token), "ran");
        assert_like(
            call_holding(&rig, &write, &token),
            &format!(r#"403...scope="{asked}read {asked}write""#),
        );
    }
}

#[test]
fn a_role_counts_as_a_scope_but_never_widens_another_issuers_grant() {
    let signer = Signer::new("1");
    let rig = rig(&signer);
    let [export, write] = ["export", "write"].map(|name| rig.tool(name, json!({"scopes": [name]})));
    for (claims, expected) in [
        (json!({"roles": ["export"]}), "ran"),
        (json!({"roles": ["export"], "tid": "t", "scp": "user"}), "ran"),
        (json!({"roles": ["other"], "tid": "t"}), "403"),
        (json!({"roles": ["export"], "scope": "read"}), r#"403...scope="export""#),
    ] {
        assert_like(call_holding(&rig, &export, &signer.token(claims)), expected);
    }
    // A client that asks Entra for a role gets an error in place of the sign-in page.
    let token = signer.token(json!({"roles": ["export"], "tid": "t", "scp": "user"}));
    assert_like(call_holding(&rig, &write, &token), r#"403...scope="write""#);
}
