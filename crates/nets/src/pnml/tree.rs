//! Reads XML into a tree of elements that know their place in the file.

use xml::{
    ParserConfig,
    common::{Position, TextPosition},
    reader::{ErrorKind, XmlEvent},
};

use super::Error;

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 1_000_000;
/// These say nothing of how a net behaves, and are most of a file.
const IGNORED: [&str; 2] = ["graphics", "toolspecific"];

pub struct Element {
    pub name: String,
    pub children: Vec<Element>,
    /// A vector would keep the reader's own, of a kilobyte.
    attributes: Box<[(String, String)]>,
    text: String,
    position: TextPosition,
}

pub fn parse(bytes: &[u8]) -> Result<Element, Error> {
    let mut reader = ParserConfig::new()
        .cdata_to_characters(true)
        // An editor that saves in another encoding leaves the declaration as it was.
        .ignore_invalid_encoding_declarations(true)
        .allow_multiple_root_elements(false)
        .max_entity_expansion_depth(0)
        .create_reader(bytes);
    let (mut open, mut root, mut kept) = (Vec::<Element>::new(), None, 0);
    loop {
        let event = reader.next().map_err(malformed)?;
        let position = reader.position();
        let refuse = |cause: String| Err(Error::at(position, cause));
        match event {
            XmlEvent::Doctype { syntax } if syntax.contains("<!ENTITY") => {
                return refuse("entities are not expanded; write their text in place".into());
            }
            XmlEvent::StartElement { .. } if open.len() == MAX_DEPTH => {
                return refuse(format!("elements are nested more than {MAX_DEPTH} deep"));
            }
            XmlEvent::StartElement { .. } if kept == MAX_ELEMENTS => {
                return refuse(format!("there are more than {MAX_ELEMENTS} elements"));
            }
            XmlEvent::StartElement { name, attributes, .. } => open.push(Element {
                name: name.local_name,
                children: Vec::new(),
                attributes: attributes.into_iter().map(|a| (a.name.local_name, a.value)).collect(),
                text: String::new(),
                position,
            }),
            XmlEvent::Characters(text) => {
                if let Some(it) = open.last_mut() {
                    it.text += &text;
                }
            }
            XmlEvent::EndElement { .. } => match (open.pop(), open.last_mut()) {
                (closed, None) => root = closed,
                (Some(closed), Some(parent)) if !IGNORED.contains(&closed.name.as_str()) => {
                    parent.children.push(closed);
                    kept += 1;
                }
                _ => {}
            },
            XmlEvent::EndDocument => {
                return root.ok_or_else(|| Error::at(position, "the file is empty".into()));
            }
            _ => {}
        }
    }
}

fn malformed(error: xml::reader::Error) -> Error {
    let why = match error.kind() {
        ErrorKind::Syntax(why) => why,
        ErrorKind::Utf8(_) | ErrorKind::Io(_) => "its text is not in the encoding that it declares",
        _ => "it is cut short",
    };
    Error::at(error.position(), format!("this is not valid XML: {why}"))
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str, Error> {
        self.attribute(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name)))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// What the element says, in whichever of the ways that tools write it.
    pub fn value(&self) -> &str {
        let inner = self.all("text").chain(self.all("value")).next().map(|it| it.text.as_str());
        inner.or(self.attribute("value")).unwrap_or(&self.text).trim()
    }

    /// The value of a child, or else of an attribute, with the element that holds it.
    pub fn label(&self, name: &str) -> Option<(&Element, &str)> {
        let child = self.all(name).next().map(|child| (child, child.value()));
        child.or_else(|| Some((self, self.attribute(name)?.trim())))
    }

    pub fn error(&self, cause: String) -> Error {
        Error::at(self.position, cause)
    }
}
