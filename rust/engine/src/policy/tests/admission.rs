use super::*;

fn on(kind: MountKind, rig: &Rig, headers: &[(&str, &str)]) -> String {
    admitted(rig.admit(RequestHead { mount: mount(kind), ..head("POST", "/mcp", headers) }))
}

#[test]
fn an_http_server_must_say_who_may_call() {
    assert_like(Rig::problems(json!({})), "An HTTP server must say who may call it...allowAnonymous()");
}

#[test]
fn a_loopback_listener_takes_only_names_that_cannot_be_rebound() {
    let rig = Rig::new(json!({}));
    for host in ["localhost", "LOCALHOST:8090", "127.0.0.1:1", "[::1]", "[::1]:8090", "10.0.0.5:80"] {
        assert_eq!(rig.who("/mcp", &[("host", host)]), "anonymous", "{host}");
    }
    for host in ["shop.test", "localhost.shop.test", "127.0.0.1.shop.test:80", "localhost:80@shop.test", ""] {
        assert_like(rig.who("/mcp", &[("host", host)]), "403...allowHosts");
    }
}

#[test]
fn allowed_names_pass_on_any_port_and_close_every_mount_to_others() {
    let rig =
        Rig::new(json!({"hosts": ["Shop.test:443", "*.corp.test"], "publicUrl": "https://gw.test/mcp"}));
    for kind in [MountKind::Loopback, MountKind::Network, MountKind::Container] {
        for host in ["shop.test", "shop.test:8090", "a.b.corp.test", "gw.test"] {
            assert_eq!(on(kind, &rig, &[("host", host)]), "anonymous");
        }
        for host in ["evilshop.test", "evilcorp.test", "corp.test.example"] {
            assert_like(on(kind, &rig, &[("host", host)]), "403");
        }
    }
}

#[test]
fn an_unlisted_name_reaches_a_public_mount_but_a_page_rebound_to_it_does_not() {
    let rig = Rig::new(json!({"console": true}));
    for kind in [MountKind::Network, MountKind::Container] {
        assert_eq!(on(kind, &rig, &[("host", "orders:8090")]), "anonymous");
        assert_like(
            on(kind, &rig, &[("host", "other.test"), ("origin", "http://other.test")]),
            "403...allowOrigins",
        );
    }
}

#[test]
fn a_console_that_needs_a_key_works_under_any_name() {
    let rig =
        Rig::new(json!({"allowAnonymous": false, "console": true, "keys": [{"name": "alice", "key": KEY}]}));
    let from = |origin| {
        on(MountKind::Container, &rig, &[("host", "shop.test"), ("origin", origin), ("x-api-key", KEY)])
    };
    assert_eq!(from("https://shop.test"), "alice");
    assert_like(from("https://other.test"), "403");
}

#[test]
fn another_sites_origin_is_refused_until_allowed() {
    let rig = Rig::new(json!({"origins": ["https://Chat.test:443/", "vscode-file://vscode-app"]}));
    for (host, origin, passes) in [
        ("localhost:8090", "https://chat.test", true),
        ("localhost:8090", "vscode-file://vscode-app", true),
        ("127.0.0.1:8090", "http://localhost:6274", true),
        ("10.0.0.5:8090", "http://10.0.0.5:8090", true),
        ("10.0.0.5:8090", "http://10.0.0.6:8090", false),
        ("10.0.0.5:8090", "http://localhost:6274", false),
        ("localhost:8090", "http://chat.test", false),
        ("localhost:8090", "https://chat.test.example", false),
        ("localhost:8090", "http://localhost.example", false),
        ("localhost:8090", "null", false),
    ] {
        let answer = rig.who("/mcp", &[("host", host), ("origin", origin)]);
        assert_like(answer, if passes { "anonymous" } else { "403" });
    }
}

#[test]
fn a_preflight_skips_auth_and_replies_expose_their_headers() {
    let rig = Rig::new(
        json!({"allowAnonymous": false, "keys": [{"name": "a", "key": KEY}], "origins": ["https://chat.test"]}),
    );
    let asked = ("access-control-request-headers", "mcp-protocol-version, mcp-session-id");
    let preflight = rig.answer("OPTIONS", "/mcp", &[("origin", "https://chat.test"), asked]);
    assert_eq!(preflight.status(), 204);
    assert_eq!(preflight.headers()["access-control-allow-headers"], asked.1);
    assert_eq!(preflight.headers()["access-control-allow-origin"], "https://chat.test");
    assert!(!preflight.headers().contains_key("access-control-allow-credentials"));

    let keyless = rig.answer("POST", "/mcp", &[("origin", "https://chat.test")]);
    assert_like(
        keyless.headers()["access-control-expose-headers"].to_str().unwrap(),
        "Mcp-Session-Id...WWW-Authenticate",
    );

    let foreign = rig.answer("OPTIONS", "/mcp", &[("origin", "https://other.test")]);
    assert_eq!(foreign.status(), 403);
    assert!(!foreign.headers().contains_key("access-control-allow-origin"));
}

#[test]
fn discovery_paths_are_absent_without_oauth() {
    let rig = Rig::new(json!({"allowAnonymous": false, "keys": [{"name": "a", "key": KEY}]}));
    for path in ["/.well-known/oauth-protected-resource/mcp", "/mcp/.well-known/openid-configuration"] {
        assert_eq!(rig.answer("GET", path, &[]).status(), 404);
    }
}

#[test]
fn addresses_that_cannot_be_right_are_all_reported() {
    let problems = Rig::problems(json!({
        "allowAnonymous": true, "publicUrl": "/mcp", "publicPrefix": "//other.test",
        "hosts": ["https://shop.test"], "origins": ["https://chat.test/page", "chat.test"],
    }));
    assert_like(problems, "publicUrl...publicPrefix...allowHosts...chat.test/page...given \"chat.test\"");
}

#[test]
fn the_public_endpoint_follows_the_url_or_the_prefix() {
    for (settings, endpoint, prefix) in [
        (json!({}), "/mcp", ""),
        (json!({"publicPrefix": "/gw/"}), "/gw/mcp", "/gw"),
        (json!({"publicUrl": "https://shop.test/shop/mcp/"}), "/shop/mcp", "/shop"),
    ] {
        let (policy, head) = (Rig::new(settings).policy, head("GET", "/sse", &[]));
        assert_eq!(
            (policy.access.public_endpoint(&head), policy.access.public_prefix(&head)),
            (endpoint.into(), prefix.into())
        );
    }
}

#[test]
fn the_hosts_authenticator_decides_what_keys_do_not() {
    let rig = Rig::new(json!({"authenticator": 7, "keys": [{"name": "alice", "key": KEY}]}));
    assert_eq!(rig.who("/mcp", &[("x-api-key", KEY)]), "alice");
    let json = |text: &str| Reply::Json(text.into());
    for (header, reply, expected) in [
        ("authorization", json(r#"{"name":"bob","scopes":[],"attributes":{}}"#), "bob"),
        ("authorization", json(r#"{"name":"stdio","scopes":[],"attributes":{}}"#), "401...reserved"),
        ("authorization", json("null"), "401...not valid"),
        ("cookie", json("null"), "anonymous"),
        ("cookie", json(r#""Locked.""#), "401...Locked."),
        ("cookie", Reply::Failed("threw".into()), "503"),
    ] {
        let head = Arc::new(head("POST", "/mcp", &[(header, "Bearer login")]));
        let mut admission = admit(&rig.policy, &head, &rig.host).boxed();
        assert!(rig.world.poll(&mut admission).is_none());
        assert_like(rig.reply(reply), "...192.0.2.7...Bearer login");
        assert_like(admitted(rig.world.finish(admission)), expected);
    }
}

#[test]
fn an_authenticator_that_hangs_admits_nobody_and_holds_a_bounded_number_of_threads() {
    let rig = Rig::new(json!({"authenticator": 7, "limits": {"maxRequestThreads": 1}})).in_container();
    let head = Arc::new(head("POST", "/mcp", &[]));
    let mut admission = admit(&rig.policy, &head, &rig.host).boxed();
    assert!(rig.world.poll(&mut admission).is_none());
    rig.world.advance(seconds(10));
    assert_like(admitted(rig.world.finish(admission)), "503...could not check");
    assert_like(rig.who("/mcp", &[]), "503...too busy");
}
