use throng_content::quests::{net_of, passes, prove, read_file};
use throng_nets::{Extent, Limits, Net, Report, explore};

use crate::folder::{Folder, assert_says, utf16};

const KEY: &str = r#"
[step.take_key]
on = "search"
gives_items = "key"
[step.open]
on = "door"
takes_items = "key"
ends = "won"
"#;

fn explored(text: &str) -> (Net, Report) {
    let net = net_of(&read_file(&Folder::new().write("q.toml", text)).unwrap());
    let report = explore(&net, Limits::default());
    (net, report)
}

#[test]
fn a_quest_in_which_the_key_can_be_sold_leaves_a_player_stuck() {
    let (net, report) = explored(KEY);
    assert!(passes(&net, &report) && report.always_winnable == Some(true) && report.states == 3);

    let selling = format!(
        "{KEY}[step.sell]\ntalk = 'Fence'\nchoice = 'Sell'\ntakes_items = 'key'\n[step.sulk]\non = 'sulk'\n"
    );
    let (net, report) = explored(&selling);
    assert!(!passes(&net, &report) && report.winnable == Some(true));
    assert_eq!(net.names(report.stuck.as_ref().unwrap()), ["take_key", "sell"]);
    assert_eq!(report.wander.unwrap().steps, Some(1));

    let (net, report) = explored(&format!("found = ['key']\n{selling}"));
    assert!(passes(&net, &report));
}

#[test]
fn a_step_that_another_always_forestalls_never_happens() {
    for (first, second, never) in [
        ("", "talk = 'A'\nchoice = 'B'", &["second"][..]),
        ("on = 'bell'", "on = 'bell'", &["second"]),
        ("on = 'bell'", "on = 'horn'", &[]),
        ("needs_items = 'log'", "on = 'horn'", &[]),
    ] {
        let step = |name, more| format!("[step.{name}]\ntakes = 'choice'\nends = 'won'\n{more}\n");
        let (_, report) = explored(&format!(
            "facts = 'choice'\n{}{}",
            step("first", first),
            step("second", second)
        ));
        assert_eq!(report.never_enabled.unwrap(), never, "{first}");
    }
}

#[test]
fn a_losing_ending_passes_and_a_fact_that_piles_up_does_not() {
    let choice = "[step.help]\non = 'a'\nends = 'won'\n[step.refuse]\non = 'b'\nends = 'LOST'\n";
    let (net, report) = explored(choice);
    assert!(passes(&net, &report) && report.always_winnable == Some(false));
    let (net, report) = explored(
        "[step.pick]\non = 'a'\nrepeats = true\ngives = 'berry'\n[step.end]\non = 'b'\ntakes = { berry = 3 }\nends = 'won'",
    );
    assert!(!passes(&net, &report) && matches!(report.extent, Extent::Unbounded { .. }));
}

#[test]
fn a_quest_reads_alike_however_it_was_saved() {
    let folder = Folder::new();
    let clean = read_file(&folder.write("old_key.toml", KEY)).unwrap();
    let untidy = format!(
        "\u{feff}{}",
        KEY.replace('\n', "\r\n").replace("take_key", "Take-Key").replace("\"key\"", "['Key']")
    );
    assert_eq!(read_file(&folder.write("Old Key.TOML", untidy)).unwrap().steps, clean.steps);
    assert_eq!(
        read_file(&folder.write("old-key.toml", utf16(KEY, u16::to_le_bytes))).unwrap().steps,
        clean.steps
    );
}

#[test]
fn mistakes_in_quests_are_named_with_their_places() {
    for (text, parts) in [
        ("title = 'A'", &["has no steps"][..]),
        (
            "[step.a]\ngives = 'hunting'\n[step.b]\nneeds = 'huntng'",
            &["q.toml:3", "did you mean `hunting`?"],
        ),
        ("[step.a]\nneed = 'x'", &["q.toml:2:1", "did you mean `needs`?"]),
        ("[step.a]\non = 'x'\ncrafts = 'y'", &["more than one of"]),
        ("[step.a]\nsays = 'Hello'", &["nobody to say them"]),
        ("[step.a]\ntalk = 'Elder'", &["needs `choice`"]),
        ("[step.a]\ncount = 2", &["nothing to count"]),
        ("[step.a]\nrepeats = true", &["would repeat without end"]),
        ("[step.a]\nends = 'draw'", &["`won` or `lost`"]),
        ("after = 'other'\n[step.a]", &["`other`, which is no quest"]),
        ("after = 'q'\n[step.a]\nends = 'won'", &["can never begin"]),
    ] {
        let folder = Folder::new();
        folder.write("quests/q.toml", text);
        assert_says(folder.load("", &[]), parts);
    }
    let folder = Folder::new();
    folder.write("quests/q.toml", "facts = 'a'\n[step.a]\ntakes = { a = 2 }\nends = 'won'");
    let world = folder.load("", &[]).unwrap();
    assert_says(
        prove(&world.code.content.quests[0], &world.folder),
        &["q.toml", "throng quest check"],
    );
}
