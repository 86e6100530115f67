//! `world.toml` and `--set`.

use std::path::Path;

use throng_content::{Problem, Settings, World};

use crate::folder::{Folder, assert_near, assert_says, utf16};

fn load(toml: impl AsRef<[u8]>, overrides: &[&str]) -> Result<Settings, Problem> {
    let overrides = [&["terrain.height_m=0"], overrides].concat();
    Folder::new().load(toml, &overrides).map(|world| world.settings)
}

#[test]
fn an_empty_file_gives_the_defaults_and_the_name_of_its_folder() {
    let folder = Folder::new();
    let file = folder.write("meadow/world.toml", "");
    let mut expected = Settings::default();
    expected.world.name = "meadow".into();
    for path in [&file, file.parent().unwrap()] {
        assert_eq!(World::load(path, &[]).unwrap().settings, expected);
    }
}

#[test]
fn a_missing_world_says_what_is_missing() {
    let folder = Folder::new();
    assert_says(World::load(folder.0.path(), &[]), &["has no world.toml", "help:"]);
    assert_says(World::load(&folder.0.path().join("gone"), &[]), &["no such folder", "help:"]);
    assert_says(World::load(&folder.write("a.txt", ""), &[]), &["not a world folder"]);
}

#[test]
fn values_reach_their_fields() {
    let toml = "world = { side_m = 1_000, corner_m = [-5, 2.5], tick_rate = 30.0, seed = 0xff }
        motor.max_slope_degrees = 45
        replication.exact = true";
    let Settings { world, motor, replication, .. } = load(toml, &[]).unwrap();
    assert_eq!((world.side_m, world.corner_m), (1000.0, [-5.0, 2.5]));
    assert_eq!((world.tick_rate, world.seed, replication.exact), (30, 255, true));
    assert_near(motor.max_slope, 1.0);
}

#[test]
fn an_unknown_key_is_shown_with_its_place_and_a_guess() {
    let folder = Folder::new();
    let message = folder.load("[world]\ntick_rte = 20\n", &[]).unwrap_err().to_string();
    let expected = format!(
        "unknown key `tick_rte`\n  --> {}:2:1\n   | tick_rte = 20\nhelp: did you mean `tick_rate`?",
        folder.0.path().join("world.toml").display()
    );
    assert_eq!(message, expected);
}

#[test]
fn misplaced_keys_and_misspelt_tables_get_a_guess() {
    assert_says(load("[terrain]\nseed = 2", &[]), &["`seed` under `[world]`"]);
    assert_says(load("side = 20", &[]), &["`side_m` under `[world]`"]);
    assert_says(load("[Player]\nmax = 2", &[]), &["unknown table", "`[players]`"]);
    assert_says(load("[players]\ncolour = 2", &[]), &["max, queue"]);
    assert_says(load("[[world]]", &[]), &["must be a table"]);
}

#[test]
fn a_wrong_value_names_its_place_and_the_range() {
    for value in ["9", "nan", "inf", "-1e400", "\"500\"", "true", "[1]"] {
        let toml = format!("[world]\nside_m = {value}");
        assert_says(load(toml, &[]), &["world.toml:2:10", "from 10 to 100000", value]);
    }
    for value in ["20.5", "276", "-1"] {
        assert_says(load(format!("world.tick_rate = {value}"), &[]), &["whole number from 5 to"]);
    }
    assert_says(load("world.corner_m = [0, nan]", &[]), &[":1:22"]);
    assert_says(load("terrain.encoding = 'rgb'", &[]), &["`terrain-rgb`"]);
}

#[test]
fn broken_toml_names_its_place() {
    assert_says(load("[world]\nseed = 1\nseed = 2", &[]), &["not valid TOML", ":3:1"]);
    assert_says(load("[world]\nside_m = 12,5", &[]), &[":2:", "decimal point"]);
    for path in [r"maps\island.png", r"maps\terrain.png"] {
        assert_says(load(format!("terrain.heightmap = \"{path}\""), &[]), &["backslash"]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "[world]\nname = \"Forêt\"\nseed = 7\n";
    let saved = [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        utf16(clean, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
        clean.chars().map(|c| c as u8).collect(),
    ];
    for bytes in saved {
        assert_eq!(load(bytes, &[]), load(clean, &[]));
    }
}

#[test]
fn a_file_over_the_limit_is_turned_down() {
    assert_says(load(vec![b'#'; (1 << 20) + 1], &[]), &["1 MiB"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let problems = [
        load("\"\\u001b[2J\" = 1", &[]).unwrap_err(),
        load("\u{1b}[2J", &[]).unwrap_err(),
        load("", &["\u{1b}=\u{9b}"]).unwrap_err(),
        World::load(Path::new("\u{1b}[2J"), &[]).unwrap_err(),
    ];
    for problem in problems {
        assert!(!problem.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn overrides_win_and_need_no_quotes() {
    let overrides = [
        "world.side_m=793",
        "world.name=1984",
        "world.corner_m=-1,.5",
        "network.trusted_proxies=[10.0.0.1,\"::1\"]",
    ];
    let Settings { world, network, .. } = load("world.side_m = 20", &overrides).unwrap();
    assert_eq!((world.side_m, world.name.as_str(), world.corner_m), (793.0, "1984", [-1.0, 0.5]));
    assert_eq!(network.trusted_proxies.len(), 2);
    for name in ["Isle #2", "2 # two", "a=b"] {
        assert_eq!(load("", &[&format!("world.name={name}")]).unwrap().world.name, name);
    }
}

#[test]
fn a_wrong_override_names_itself_and_not_the_file() {
    for (argument, help) in [
        ("world.side_m=big", "from 10 to"),
        ("world.side_m=", "not nothing"),
        ("world.side_m=20,5", "from 10 to"),
        ("side_m=20", "`world.side_m`"),
        ("wrld.side_m=20", "`world.side_m`"),
        ("world.side_m", "KEY=VALUE"),
    ] {
        let result = load("", &[argument]);
        assert!(!format!("{result:?}").contains("world.toml"));
        assert_says(result, &[&format!("--> --set {argument}"), help]);
    }
}

#[test]
fn origins_and_proxies_are_normalised() {
    let toml = "[network]
        allowed_origins = ['HTTPS://Example.com:443/', 'http://a.b:443', 'http://[0::1]:80', '*']
        trusted_proxies = ['10.1.2.3/8', '192.0.2.1']";
    let network = load(toml, &[]).unwrap().network;
    let origins = ["https://example.com", "http://a.b:443", "http://[::1]", "*"];
    assert_eq!(network.allowed_origins, origins);
    assert_eq!(format!("{:?}", network.trusted_proxies), "[10.0.0.0/8, 192.0.2.1/32]");
    for origin in ["example.com", "https://a.b/play", "https://*.a.b", "https://a.b:70000"] {
        let toml = format!("network.allowed_origins = ['{origin}']");
        assert_says(load(toml, &[]), &[origin, ":1:28", "scheme://host"]);
    }
    assert_says(load("network.trusted_proxies = ['proxy']", &[]), &["CIDR"]);
}

#[test]
fn peer_mode_is_off_with_no_servers_and_takes_only_those_that_a_browser_would() {
    let peers = load("", &[]).unwrap().peers;
    assert_eq!((peers.enabled, peers.servers().as_str()), (false, "[]"));
    let toml = "[peers]
        stun = [' STUN:Example.com:3478', 'stuns:[::1]']
        turn = ['turns:example.com?transport=tcp']
        turn_user = 'ada'
        turn_password = 'A \"b\"'";
    let servers = r#"[{"urls":["stun:example.com:3478","stuns:[::1]"]},{"credential":"A \"b\"","urls":["turns:example.com?transport=tcp"],"username":"ada"}]"#;
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&load(toml, &[]).unwrap().peers.servers()), json(servers));
    for server in
        ["example.com:3478", "stun://example.com", "turn:example.com", "stun:a?transport=udp"]
    {
        let toml = format!("peers.stun = ['{server}']");
        assert_says(load(&toml, &[]), &[server, "stun:stun.example.com:3478"]);
    }
}
