//! Movement traces.

use std::f64::consts::{FRAC_PI_2, PI};

use throng_content::{Problem, Trace};

use crate::folder::{Folder, assert_near, assert_says, utf16};

const CLEAN: &str = "t,id,x,y,z,yaw\n10,ann,1.250,0,-2,3\n10.5,bo,4,1,5,0\n11,ann,3.25,2,-4,-3\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Trace, Problem> {
    Trace::read(&Folder::new().write("walk.csv", bytes))
}

#[test]
fn times_count_from_the_first_and_poses_are_interpolated() {
    let trace = read(CLEAN).unwrap();
    assert_eq!((trace.rows(), trace.seconds()), (3, 1.0));
    assert_eq!(trace.bounds(), ([1.25, 0.0, -4.0], [4.0, 2.0, 5.0]));
    let [ann, bo] = trace.tracks() else { panic!("two ids make two tracks") };
    let halfway = ann.at(0.5).unwrap();
    assert_eq!(halfway.position, [2.25, 1.0, -3.0].into());
    assert_near(halfway.yaw, PI);
    assert_eq!(bo.span_s(), (0.5, 0.5));
    let present = [0.49, 0.5 - 1e-10, 0.5 + 1e-10, 0.51, f64::NAN].map(|t_s| bo.at(t_s).is_some());
    assert_eq!(present, [false, true, true, false, false]);
}

#[test]
fn tracks_are_ordered_by_first_time_and_then_appearance() {
    let trace = read("t,id,x,z\n5,c,3,0\n1,b,1,0\n1,a,2,0\n").unwrap();
    let xs = trace.tracks().iter().map(|track| track.at(track.span_s().0).unwrap().position.x);
    assert_eq!(xs.collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
}

#[test]
fn without_a_yaw_people_face_the_way_they_travel_even_while_standing() {
    let trace = read("t,id,x,z\n0,a,0,0\n1,a,0,0\n2,a,1,0\n3,a,1,0\n4,a,1,0\n").unwrap();
    for t_s in 0..5 {
        assert_near(trace.tracks()[0].at(f64::from(t_s)).unwrap().yaw, FRAC_PI_2);
    }
}

#[test]
fn a_trace_reads_the_same_however_it_was_saved() {
    let semicolons = CLEAN.replace(',', ";");
    let saved = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\n\n,,,,,\n# a comment\n"),
        CLEAN.replace("ann", "\"Ann, \"\"A\"\"\""),
        CLEAN.replace("1.250", "\"1,25\"").replace("10.5", "\"10,5\"").replace("3.25", "\"3,25\""),
        CLEAN.replace('-', "−"),
        CLEAN.to_uppercase(),
        CLEAN.replace("yaw\n", "yaw\n(s),,m,m,m,[rad]\n"),
        format!("Walk, \"day 1\n\n{CLEAN}t,id,x,y,z,yaw"),
        format!("sep=;\n{}", semicolons.replace('.', ",")),
        semicolons,
        "yaw,z,y,x,note,id,t\n-3,-4,2,3.25,,ann,11\n0,5,1,4,hi,bo,10.5\n3,-2,0,1.25,,ann,10".into(),
    ];
    let clean = read(CLEAN).unwrap();
    for text in saved {
        assert_eq!(read(&text).as_ref(), Ok(&clean), "{text}");
    }
    assert_eq!(read(utf16(CLEAN, u16::to_le_bytes)), Ok(clean));
}

#[test]
fn an_ambiguous_number_names_the_line_the_value_and_the_fix() {
    for (text, place, value) in [
        ("t,id,x,z\n0,a,\"1,234\",2\n", ":2:5", "`1,234`"),
        ("t,id,x,z\n0,a,\"1,234\",2.5\n", ":2:5", "`1,234`"),
        ("t,id,x,z\n0,a,\"1,234.5\",2\n", ":2:5", "`1,234.5`"),
        ("t;id;x;z\n0,5;a;1;2\n1;a;1;1.234\n", ":3:7", "`1.234`"),
        ("t;id;x;z\n0;a;1.234;2\n", ":2:5", "`1.234`"),
    ] {
        assert_says(read(text), &[place, value, "thousands", "help:"]);
    }
    assert_says(read("t,id,x,z\n0,a,1,5,2\n"), &[":2:1", "5 cells", "decimal point"]);
}

#[test]
fn a_repeated_time_with_other_values_names_both_lines() {
    assert_says(read("t,id,x,z\n0,a,1,1\n\n1,a,1,1\n0,a,2,1\n"), &["lines 2 and 5", ":5:1"]);
    assert_eq!(read("t,id,x,z\n0,a,1,1\n0,a,1,1\n").unwrap().rows(), 2);
}

#[test]
fn ids_that_differ_only_in_letter_case_are_named_as_ambiguous() {
    assert_says(read("t,id,x,z\n0,ada,1,1\n1,Ada,1,1\n"), &["`Ada` and `ada`", ":3:3"]);
}

#[test]
fn a_wrong_cell_names_its_place() {
    for value in ["NaN", "inf", "1e999", "2e7", "east", "#N/A"] {
        assert_says(read(format!("t,id,x,z\n0,a,{value},1\n")), &["walk.csv:2:5", "`x`", value]);
    }
    assert_says(read("t,id,x,y,z\n0,a,0,70000,0"), &["`y`", "65000"]);
    assert_says(read("t,id,x,z\n0,,1,1"), &[":2:3", "no `id`"]);
    assert_says(read("t,id,x,z,yaw\n0,a,1,1"), &[":2:8", "no `yaw`"]);
    assert_says(read("t,id,x,z,note\n0,a,1,1,\"oh\n1,a,1,1,\n"), &[":2:1", "never closed"]);
}

#[test]
fn a_file_that_is_no_trace_says_why() {
    assert_says(read(""), &["empty"]);
    assert_says(read(",".repeat(2 << 20)), &[":1:1", "1 MiB"]);
    assert_says(read("t,id,x,z\ns,,ft,ft\n0,a,1,1"), &[":2:1", "must be a number"]);
    assert_says(read("t,id,x,z\n"), &["no rows"]);
    assert_says(read("0,a,1,1\n"), &["no row names the columns"]);
    assert_says(read("Walk\nt,id,x,y\n0,a,1,1\n"), &[":2:1", "no column `z`"]);
    assert_says(read("t,id,x,X,z\n"), &["two columns `x`"]);
    assert_says(read(b"PK\x03\x04"), &["workbook"]);
}

#[test]
fn a_file_over_the_limit_is_turned_down_unread() {
    let folder = Folder::new();
    let path = folder.write("walk.csv", "");
    std::fs::File::create(&path).unwrap().set_len(257 << 20).unwrap();
    assert_says(Trace::read(&path), &["256 MiB"]);
}
