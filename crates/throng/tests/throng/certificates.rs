use std::{fs, path::Path};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use crate::served::{FIELD, Finished, Served, run, throng, until};

/// Writes a new authority to `<name>.pem`, and a certificate from it to `cert.pem` and `key.pem`.
pub fn issue(folder: &Path, name: &str) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, name);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".to_string()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    fs::write(folder.join(format!("{name}.pem")), authority.pem()).unwrap();
    fs::write(folder.join("key.pem"), key.serialize_pem()).unwrap();
    // As Notepad saves it.
    fs::write(
        folder.join("cert.pem"),
        format!("\u{feff}{}", certificate.pem().replace('\n', "\r\n")),
    )
    .unwrap();
}

#[test]
fn a_given_certificate_serves_every_transport_and_is_reloaded_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_string();
    issue(folder.path(), "first");
    let server = Served::field(&["--tls-cert", &file("cert.pem"), "--tls-key", &file("key.pem")]);
    let joins = |authority: &str| {
        ["quic", "websocket"].map(|transport| {
            let mut bots = throng(&[
                "bots",
                &server.url,
                "--count",
                "1",
                "--seconds",
                "0.1",
                "--transport",
                transport,
            ]);
            Finished::of(bots.env("SSL_CERT_FILE", file(authority)).env_remove("SSL_CERT_DIR"))
                .status
                == Some(0)
        })
    };
    assert!(server.url.starts_with("https://"));
    assert_eq!(joins("first.pem"), [true, true]);

    fs::write(file("cert.pem"), "half written").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(joins("first.pem"), [true, true], "a broken file leaves the old certificate in use");

    issue(folder.path(), "second");
    until(&mut [], |_, _| joins("second.pem") == [true, true]);
    assert_eq!(joins("first.pem"), [false, false]);
}

#[test]
fn a_wrong_certificate_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_string();
    issue(folder.path(), "authority");
    let cases = [
        ("absent.pem", "key.pem", "absent.pem: cannot read it"),
        ("key.pem", "key.pem", "key.pem: it holds no certificate"),
        ("cert.pem", "cert.pem", "cert.pem: it holds no unencrypted private key"),
        ("authority.pem", "key.pem", "key.pem: it is not a usable key for"),
    ];
    for (chain, key, expected) in cases {
        let refused = run(&[
            "run",
            FIELD,
            "--listen",
            "127.0.0.1:0",
            "--tls-cert",
            &file(chain),
            "--tls-key",
            &file(key),
        ]);
        assert!(
            refused.status == Some(1) && refused.stderr.contains(expected),
            "{}",
            refused.stderr
        );
    }
}
