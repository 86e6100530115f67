use std::fs;

use throng_telemetry::{Archive, Filter, to_csv};

const CLEAN: &str = "time,event,x,z,session,map\n2030-01-01T00:00:00Z,death,1.5,-2,é,cave\n1893456001.5,quit,3,4.25,,\n";

/// All that one archive has after each import in turn, or why that failed.
fn imports<const N: usize>(files: [Vec<u8>; N]) -> [Result<String, String>; N] {
    let folder = tempfile::tempdir().unwrap();
    let (archive, path) = (Archive::in_data(folder.path()), folder.path().join("events"));
    files.map(|bytes| {
        let old =
            fs::read_dir(archive.folder()).into_iter().flatten().flatten().map(|it| it.path());
        old.filter(|it| it.extension().is_some()).for_each(|it| fs::remove_file(it).unwrap());
        fs::write(&path, bytes).unwrap();
        // The same file twice counts once.
        let outcome =
            archive.import(&path, &mut |_| {}).and_then(|_| archive.import(&path, &mut |_| {}));
        let all =
            String::from_utf8(to_csv(archive.newest(&Filter::default(), |_| true, 100))).unwrap();
        assert!(outcome.is_ok() || all.lines().count() == 1, "{all}");
        outcome.map(|_| all).map_err(|problem| problem.to_string())
    })
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let lines = r#"{"Time": "2030-01-01 01:00:00+01:00", "event": "Death", "x": 1.5, "z": "-2", "session": "é", "map": "cave"}

        {"time": 1893456001.5, "event": "quit", "x": 3, "z": 4.25, "y": null, "more": [1]}"#;
    let [clean, others @ ..] = imports([
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.chars().map(|it| it as u8).collect(),
        CLEAN.replace(',', ";").replace('.', ",").into(),
        format!("Our deaths\n\n{}\n,,,,,\n", CLEAN.replace("time,event", " TIME ,\"Event\""))
            .into(),
        lines.into(),
    ]);
    let clean = clean.unwrap();
    assert!(
        clean.contains("\n2030-01-01T00:00:01.500Z,quit,3,,4.25,,,world,imported,,\n")
            && !clean.contains('é'),
        "{clean}"
    );
    others.into_iter().for_each(|other| assert_eq!(other.unwrap(), clean));
}

#[test]
fn a_wrong_file_is_named_with_its_line_and_none_of_it_is_taken() {
    let cases = [
        (CLEAN.replace("z,", "w,"), "no column `z`", ":1"),
        (CLEAN.replace("00Z", "00"), "has no time zone", ":2"),
        (CLEAN.replace("1893456001.5", "1893456001500"), "milliseconds", ":3"),
        (
            CLEAN.replace("\n1893", "\n\n\n1893").replace("4.25", "NaN"),
            "`z` must be a number",
            ":5",
        ),
        (CLEAN.replace("quit", ""), "has no `event`", ":3"),
        (CLEAN.replace("1.5,-2", "1,5,-2"), "7 cells", ":2"),
        (CLEAN.replace("death", "\"death"), "never closed", ":2"),
        ("time,event,x,z,detail\n1,death,1,1,\"oops\n2,death,1,1,b".into(), "never closed", ":2"),
        (
            format!("time,event,x,z,detail\n1,a,1,1,\"{}", "2,a,1,1,b\n".repeat(300_000)),
            "never closed",
            ":2",
        ),
        ("time;event;x;z\n1;death;1,500;2\n".into(), "thousands", ":2"),
        (
            "{\"time\": 1, \"event\": \"a\", \"x\": 1, \"z\": 1}\n{\"time\": 1,\n".into(),
            "not one JSON object",
            ":2",
        ),
        (String::new(), "empty", ""),
    ];
    for (outcome, (_, cause, line)) in
        imports(cases.each_ref().map(|it| it.0.clone().into())).into_iter().zip(cases)
    {
        let problem = outcome.unwrap_err();
        assert!(problem.contains(cause) && problem.contains(&format!("events{line}")), "{problem}");
    }
}
