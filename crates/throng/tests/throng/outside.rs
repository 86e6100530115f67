//! A studio's own services: its login tokens, and scripts' requests to it.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::{Value as Json, json};
use throng_client::{Event, Value};

use crate::{
    made::Kept,
    served::{TRANSPORTS, ask, until},
};

#[test]
fn only_a_token_that_the_studio_signed_for_this_world_logs_in() {
    let kept = Kept::on_sqlite("starter");
    kept.world.write(
        "world.toml",
        "[accounts]\njwt_key = 'login.pem'\njwt_issuer = 'us'\njwt_audience = 'game'",
    );
    let [curve, edwards] = [&rcgen::PKCS_ECDSA_P256_SHA256, &rcgen::PKCS_ED25519]
        .map(|it| rcgen::KeyPair::generate_for(it).unwrap());
    for (text, cause) in [
        (curve.serialize_pem(), "private key"),
        ("hunter2".into(), "at least 32"),
        ("{}".into(), "JWK set"),
    ] {
        kept.world.write("login.pem", text);
        assert!(kept.run(&["check"]).stdout.contains(cause), "{cause}");
    }
    kept.world.write("login.pem", curve.public_key_pem().replace('\n', "\r\n"));
    let server = kept.serve("127.0.0.1:0");
    let log_in = |(algorithm, key): &(Algorithm, EncodingKey), changes: Json| {
        let mut claims = json!({ "sub": "7", "name": "Ada", "iss": "us", "aud": "game", "exp": jsonwebtoken::get_current_timestamp() + 600 });
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        server.api(
            "POST login",
            "",
            json!({ "jwt": jsonwebtoken::encode(&Header::new(*algorithm), &claims, key).unwrap() }),
        )
    };
    let right = (Algorithm::ES256, EncodingKey::from_ec_der(&curve.serialize_der()));
    let next = (Algorithm::EdDSA, EncodingKey::from_ed_der(&edwards.serialize_der()));
    let confused = (Algorithm::HS256, EncodingKey::from_secret(curve.public_key_pem().as_bytes()));

    let (_, first) = log_in(&right, json!({}));
    let client = server.log_in(first["login"].as_str().unwrap(), TRANSPORTS[0]);
    assert_eq!(client.view("account").unwrap()["name"], "Ada");
    assert!(
        log_in(&right, json!({ "sub": "8", "role": "authenticated" })).1["account"]["name"]
            .as_str()
            .unwrap()
            .starts_with("Ada#")
    );
    let wrong = json!([
        { "exp": 1 }, { "exp": null }, { "nbf": 1e11 }, { "iss": "them" },
        { "iss": null }, { "aud": "other" }, { "aud": null }, { "sub": "\0" },
    ]);
    wrong
        .as_array()
        .unwrap()
        .iter()
        .for_each(|it| assert_eq!(log_in(&right, it.clone()).0, 401, "{it}"));
    assert_eq!([&next, &confused].map(|key| log_in(key, json!({})).0), [401; 2]);

    kept.world.write("login.pem", edwards.public_key_pem());
    let (_, again) = log_in(&next, json!({ "role": "builder" }));
    assert_eq!(
        (&again["account"]["id"], &again["account"]["role"]),
        (&first["account"]["id"], &json!("builder"))
    );
}

#[test]
fn a_script_reaches_only_the_hosts_that_its_world_allows() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let _ = match head[0].split(' ').nth(1).unwrap() {
                "/moved" => write!(stream, "HTTP/1.0 302 Found\r\nLocation: /news\r\n\r\n"),
                "/huge" => write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", "x".repeat(60_001)),
                _ => write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", head.contains(&"x-key: 1".into())),
            };
        }
    });
    let kept = Kept::on_sqlite("starter");
    kept.world.write("world.toml", format!("[scripts]\nfetch_hosts = ['{host}']"));
    kept.world.write(
        "scripts/web.luau",
        "local world = require('@throng')
        local Avatar, text = world.find('Avatar'), { text = world.field.text(200) }
        local Got = world.event('Got', text)
        Avatar:on(world.action('Get', text), function(self, it) self:fetch({ url = it.text, headers = { ['X-Key'] = '1' }, tag = 't' }) end)
        Avatar:on(world.Fetched, function(self, it) self:emit(Got, { text = `{it.tag} {it.status} {it.body}` }) end)",
    );
    let server = kept.serve("127.0.0.1:0");
    let mut clients = [server.join(TRANSPORTS[0])];
    for (path, wanted) in [
        ("news", "t 200 true"),
        ("moved", "t 302 "),
        ("huge", "t 0 the answer is over 60000 bytes"),
    ] {
        clients[0].act("Get", &[("text", format!("http://{host}/{path}").into())]).unwrap();
        let is_it = |it: &Event| matches!(it, Event::Emitted { fields, .. } if fields.get("text") == Some(&Value::from(wanted)));
        until(&mut clients, |_, [events]| events.iter().any(is_it));
    }
    for url in [server.url.clone(), format!("http://{host}@{}", server.address)] {
        assert_ne!(ask(&mut clients, "Get", &[("text", url.into())]), "ok");
    }
}
