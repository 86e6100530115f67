use throng_store::{Error, claim, scratch::ScratchPostgres};
use throng_wire::saved::Table;

use crate::{at, put};

#[test]
fn tls_is_used_and_checked_as_sslmode_says() {
    let folder = tempfile::tempdir().unwrap();
    let [own, other] = ["own", "other"].map(|name| {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        std::fs::write(folder.path().join(name), made.cert.pem()).unwrap();
        (made, format!("sslrootcert={}", folder.path().join(name).display()))
    });
    let server =
        ScratchPostgres::start(Some((&own.0.cert.pem(), &own.0.signing_key.serialize_pem())));
    let cases = [
        (String::new(), true),
        ("sslmode=require".into(), true),
        (format!("sslmode=verify-full&{}", own.1), true),
        (format!("sslmode=require&{}", other.1), false),
        ("sslmode=verify-full".into(), false),
        ("sslmode=disable".into(), false),
    ];
    for (query, opens) in cases {
        let outcome =
            at(&format!("{}?{query}", server.url().replace('@', ":hunter2@"))).open().map(drop);
        assert!(
            outcome.is_ok() == opens && !format!("{outcome:?}").contains("hunter2"),
            "{query}: {outcome:?}"
        );
    }
}

#[test]
fn a_writer_outlasts_a_crash_of_its_database_with_its_lock_and_without_half_a_commit() {
    let server = ScratchPostgres::start(None);
    assert!(at(&format!("{}?sslmode=require", server.url())).open().is_err());
    let mut store = at(&server.url()).open().unwrap();
    claim(&mut *store).unwrap();
    store.apply(&[], &[put(1, 0, 0)]).unwrap();
    store.begin(&[]).unwrap();
    store.write(&[put(2, 0, 0)]).unwrap();
    server.crash();
    server.resume();
    assert!(store.write(&[put(3, 0, 0)]).is_err() && store.commit().is_err());
    store.roll_back();

    store.apply(&[], &[put(4, 0, 0)]).unwrap();
    let keys: Vec<_> =
        store.group(Table::Entities, 0).unwrap().iter().map(|it| it.key.number()).collect();
    assert_eq!(keys, [1, 4]);
    assert!(matches!(claim(&mut *at(&server.url()).open().unwrap()), Err(Error::InUse(_))));
}

#[test]
fn a_database_that_cannot_hold_every_name_is_refused_and_a_standby_is_left_for_the_primary() {
    let server = ScratchPostgres::start(None);
    let mut admin = postgres::Client::connect(&server.url(), postgres::NoTls).unwrap();
    let (base, own) =
        server.url().rsplit_once('/').map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    admin
        .batch_execute("CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
        .unwrap();
    let refusal = at(&format!("{base}/latin")).open().map(drop).unwrap_err().to_string();
    assert!(refusal.contains("LATIN1") && refusal.contains("-E UTF8"), "{refusal}");

    // A connection keeps the setting that it began with, as one to a standby keeps its server.
    drop(at(&server.url()).open().unwrap());
    let mut set_read_only = |to: &str| {
        admin
            .batch_execute(&format!(
                "ALTER DATABASE {own} SET default_transaction_read_only = {to}"
            ))
            .unwrap()
    };
    set_read_only("on");
    let mut store = at(&server.url()).open().unwrap();
    set_read_only("off");
    assert!(store.apply(&[], &[put(1, 0, 0)]).is_err());
    store.apply(&[], &[put(1, 0, 0)]).unwrap();
}

#[test]
fn a_server_that_accepts_and_stays_silent_is_given_up_on() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://me@{}/world?connect_timeout=1", silent.local_addr().unwrap());
    let refusal = at(&url).open().map(drop).unwrap_err().to_string();
    assert!(refusal.contains("no answer came in 2 s"), "{refusal}");
}
