use throng_nets::{Goal, pnml};

use crate::check;

const PARTS: &str = r#"
<place id="a"><name><text>Café</text></name><initialMarking><text> 1 </text></initialMarking></place>
<place id="b"/><place id="c"/><transition id="s"/><transition id="t"/>
<arc id="1" source="a" target="s"/>
<arc id="2" source="s" target="b"><inscription><text>2</text></inscription></arc>
<arc id="3" source="b" target="t"/><arc id="4" source="b" target="t" type="normal"/>
<arc id="5" source="t" target="c"><arctype><text>normal</text></arctype></arc>"#;

fn file(more: &str) -> String {
    format!("<pnml><net id='n'><page id='p'>{PARTS}</page>\n{more}</net></pnml>")
}

fn read(more: &str) -> throng_nets::Net {
    pnml::read(file(more).as_bytes()).unwrap()
}

#[test]
fn weights_and_repeated_arcs_count_and_a_workflow_ends_in_its_sink() {
    let net = read("");
    assert_eq!(net.transitions()[0].gives, net.transitions()[1].takes);
    assert_eq!(net.transitions()[1].takes[0].1, 2);
    assert!(check(&net).is_sound());
    assert_eq!(read("<place id='another sink'/>").goal, Goal::None);
}

#[test]
fn final_markings_are_exact_and_any_one_wins() {
    let win = |markings: &[(&str, u32)]| {
        let marking = |(id, n): &_| {
            format!("<marking><place idref='{id}'><text>{n}</text></place></marking>")
        };
        let all: String = markings.iter().map(marking).collect();
        check(&read(&format!("<finalmarkings>{all}</finalmarkings>"))).win.map(|run| run.len())
    };
    assert_eq!(win(&[("b", 1)]), None);
    assert_eq!(win(&[("b", 900), ("b", 2)]), Some(1));
    assert_eq!(win(&[("b", 0)]), Some(2), "an empty marking stands for none");
}

#[test]
fn references_reach_across_nested_pages() {
    let net = read(
        "<page id='q'><arc id='6' source='u' target='r2'/><referencePlace id='r2' ref='r1'/>
         <page id='r'><referencePlace id='r1' ref='c'/><referenceTransition id='u' ref='t'/></page></page>",
    );
    assert_eq!((net.places().len(), net.transitions()[1].gives[0].1), (3, 2));
}

#[test]
fn transitions_that_share_a_label_are_judged_apart() {
    let net = read(
        "<transition id='x'><name><text>s</text></name></transition>
         <arc id='6' source='a' target='x'><inscription><value>Default,9</value></inscription></arc>",
    );
    assert_eq!(check(&net).never_enabled.unwrap(), ["s (x)"]);
}

#[test]
fn encodings_line_ends_and_namespaces_make_no_difference() {
    let declared = |name: &str| format!("<?xml version='1.0' encoding='{name}'?>{}", file(""));
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let prefixed = file("").replace('<', "<p:").replace("<p:/", "</p:");
    let files: [Vec<u8>; 8] = [
        format!("\u{feff}{}", declared("UTF-8")).into(),
        file("").replace('\n', "\r\n").into(),
        declared("ISO-8859-1").chars().map(|it| it as u8).collect(),
        utf16(declared("UTF-16"), u16::to_le_bytes),
        utf16(declared("UTF-16"), u16::to_be_bytes),
        utf16(declared("UTF-8"), u16::to_le_bytes),
        prefixed.replacen("<p:pnml", "<p:pnml xmlns:p='urn:pnml'", 1).into(),
        format!("<!DOCTYPE pnml>{}", file("").replace('é', "&#233;")).into(),
    ];
    for (nth, bytes) in files.iter().enumerate() {
        assert_eq!(pnml::read(bytes), Ok(read("")), "file {nth}");
    }
    assert_eq!(read("<place id='R&amp;D'/>").places()[3].name, "R&D");
}

#[test]
fn what_cannot_be_checked_is_refused_by_name_and_line() {
    let deep = "<page>".repeat(70);
    let cases = [
        ("<arc source='a' target='t' type='inhibitor'/>", "type `inhibitor`"),
        ("<arc source='a' target='t'><type value='reset'/></arc>", "type `reset`"),
        ("<arc source='a' target='t'><arctype><text>read</text></arctype></arc>", "type `read`"),
        ("<place id='d'><hlinitialMarking/></place>", "coloured"),
        ("<place id='d'><capacity><value>2</value></capacity></place>", "capacities"),
        ("<place id='d' initialMarking='-1'/>", "initial marking is `-1`"),
        ("<arc source='a' target='t' weight='0'/>", "weight is `0`"),
        ("<arc source='a' target='t' weight='99999999999'/>", "from 1 to"),
        ("<arc source='a' target='b'/>", "a place and a transition"),
        ("<arc source='a' target='zz'/>", "`zz`"),
        ("<arc source='a'/>", "no `target`"),
        ("<transition id='a'/>", "`a` is used twice"),
        ("<referencePlace id='r' ref='r'/><arc source='r' target='t'/>", "never reach"),
        ("</net><net>", "second net"),
        ("<place id='d'>", "not valid XML"),
        (&deep, "nested"),
    ];
    for (more, cause) in cases {
        let error = pnml::read(file(more).as_bytes()).unwrap_err();
        assert!(error.cause.contains(cause) && error.line == 8, "{more}: {error}");
    }
    let files = [
        ("<pnml><net type='http://www.pnml.org/grammar/symmetricnet'/></pnml>", "coloured"),
        ("<!DOCTYPE pnml [<!ENTITY a 'b'>]><pnml>&a;</pnml>", "entities"),
        ("<svg/>", "starts with <svg>"),
        ("", "not valid XML"),
    ];
    for (text, cause) in files {
        let error = pnml::read(text.as_bytes()).unwrap_err();
        assert!(error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let whole = file("").into_bytes();
    assert!((0..whole.len()).all(|len| pnml::read(&whole[..len]).is_err()));
}
