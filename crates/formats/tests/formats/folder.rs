//! A world's folder in memory, and the references that may be made in it.

use throng_formats::resolve;

pub fn reader<'a>(files: &'a [(&str, &[u8])]) -> impl FnMut(&str) -> Result<Vec<u8>, String> + 'a {
    |path| {
        let found = files.iter().find(|(name, _)| *name == path);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| format!("there is no `{path}`"))
    }
}

/// Copies of a file, cut short or with one byte changed.
pub fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).flat_map(move |at| {
        let with = |byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
        [bytes[..at].to_vec(), with(0), with(0xff), with(b'0'), with(b'9')]
    })
}

#[test]
fn a_reference_is_found_from_the_file_that_makes_it() {
    for reference in ["../art/a b.png", "..\\art\\a b.png", "./x/../../art//a b.png"] {
        assert_eq!(resolve("maps/town.tmx", reference).unwrap(), "art/a b.png");
    }
    assert_eq!(resolve("town.tmx", "a.png").unwrap(), "a.png");
}

#[test]
fn no_reference_leaves_the_folder() {
    let outside =
        ["../../a", "x/../../../maps/a", "..\\..\\a", "/a", "\\\\pc\\a", "C:\\a", "file:a"];
    for reference in outside.into_iter().chain(["https://example.com/a", "", "..", "a/", "a\0"]) {
        assert!(resolve("maps/town.tmx", reference).is_err(), "{reference}");
    }
}
