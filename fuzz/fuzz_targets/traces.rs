//! Movement traces.

#![no_main]

use libfuzzer_sys::fuzz_target;
use throng_content::Trace;
use throng_fuzz::{check_problem, read, sow, write_scratch};

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    match Trace::read(&write_scratch("walk.csv", input)) {
        Ok(trace) => check(&trace),
        Err(problem) => check_problem(&problem),
    }
}

fn check(trace: &Trace) {
    assert!(trace.tracks().len() <= trace.rows() && trace.seconds().is_finite());
    assert!(trace.tracks().is_sorted_by_key(|track| track.span_s().0));
    for track in trace.tracks() {
        let (first_s, last_s) = track.span_s();
        assert!(0.0 <= first_s && first_s <= last_s);
        for t_s in [first_s, first_s.midpoint(last_s), last_s] {
            let pose = track.at(t_s).expect("a track has a pose all through its span");
            let [x, y, z] = <[f64; 3]>::from(pose.position);
            assert!([x, y, z, pose.yaw].iter().all(|it| it.is_finite()));
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let text = String::from_utf8(read("fuzz/samples/trace.csv")).unwrap();
    let tabs = format!("\u{feff}{}", text.replace(',', "\t"));
    vec![
        tabs.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace(',', ";").replace('.', ",").replace('\n', "\r\n").into_bytes(),
        b"t,id,x,z\n0,a,0,0\n1,a,1,0\n".to_vec(),
        text.into_bytes(),
    ]
}
