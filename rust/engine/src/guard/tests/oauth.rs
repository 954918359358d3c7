use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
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
        let [x, y] = [1..33, 33..65].map(|part| URL_SAFE_NO_PAD.encode(&pair.public_key().as_ref()[part]));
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
        format!("{}.{}.", URL_SAFE_NO_PAD.encode(r#"{"alg":"none"}"#), good[1]),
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
