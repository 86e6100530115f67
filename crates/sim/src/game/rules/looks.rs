//! Checks what only the viewer reads, so that a mistake is found on loading and not by its absence.

use throng_space::{Body, Vec3};
use throng_wire::{
    content::Assets,
    look::{Effect, EffectKind, Form, Look, Models, Paint, Piece, Substance},
    shape::Kind,
};

use super::{DeclaredId, Rules, prefabs::angle};
use crate::{
    entities::check,
    game::{Fault, Layout, fault::within},
};

const MAX_PIECES: usize = 4000;
const MAX_PIECE_M: f64 = 256.0;
const MAX_PARTS: usize = 64;
/// These move the avatar, or are the viewer's own.
const TAKEN_KEYS: [&str; 7] = ["W", "A", "S", "D", "C", "Q", "M"];

impl Rules {
    /// Adds a fixed piece to the map. Every client knows it, and predicts its avatar against it.
    pub fn scenery(&mut self, mut piece: Piece) -> Result<(), Fault> {
        if self.scenery.len() == MAX_PIECES {
            return Err(Fault::new(format!("a world has at most {MAX_PIECES} pieces of scenery")));
        }
        if matches!(piece.shape, Form::Cone | Form::Ring) && piece.kind != Substance::Decor {
            return Err(Fault::new("nothing can collide with a cone or a ring")
                .with_help("add `kind = \"decor\"`"));
        }
        check(Body { position: piece.at, ..Body::default() })?;
        check_size(piece.size, MAX_PIECE_M)?;
        angle(piece.yaw)?;
        piece.colour.as_deref().map_or(Ok(()), check_colour)?;
        // To the millimetre, which keeps the text that clients are sent short.
        let round = |number: f64| (number * 1000.0).round() / 1000.0;
        let round_all = |v: Vec3| <[f64; 3]>::from(v).map(round).into();
        (piece.at, piece.size) = (round_all(piece.at), round_all(piece.size));
        piece.yaw = (piece.yaw * 1e5).round() / 1e5;
        self.scenery.push(piece);
        Ok(())
    }

    pub(super) fn check_look(&self, look: &Look) -> Result<(), Fault> {
        if look.parts.len() > MAX_PARTS {
            return Err(Fault::new(format!("a look has at most {MAX_PARTS} parts")));
        }
        for part in &look.parts {
            check_size(part.size, MAX_PIECE_M)?;
            within("at", part.at.length(), 0.0..=MAX_PIECE_M)?;
            within("turn", part.turn.length(), 0.0..=100.0)?;
            within("opacity", part.opacity.unwrap_or(1.0), 0.0..=1.0)?;
            if let Some(when) = &part.when {
                let (path, value) = when.split_once('=').ok_or_else(|| {
                    Fault::new(format!("`when` is `{when}`, not a field and a value"))
                        .with_help("write it like \"Gun.kind=rifle\"")
                })?;
                check_option(self.field_at(path)?, path, value)?;
            }
        }
        for paint in look.parts.iter().flat_map(|part| &part.colour).chain(&look.colour) {
            match paint {
                Paint::Chosen { by, colours, .. } => {
                    colours.iter().try_for_each(|(value, colour)| {
                        check_option(self.field_at(by)?, by, value).and(check_colour(colour))
                    })?
                }
                Paint::Fixed(colour) => check_colour(colour)?,
                _ => {}
            }
        }
        look.label.as_deref().map(|path| self.field_at(path)).transpose()?;
        if let Some(path) = &look.bar
            && !matches!(self.field_at(path)?, Kind::Int { .. } | Kind::Number { .. })
        {
            return Err(Fault::new(format!("a `bar` shows a number, and `{path}` is not one")));
        }
        if let Some(Models { by, files, .. }) = &look.models {
            let kind = self.field_at(by)?;
            files.keys().try_for_each(|value| check_option(kind, by, value))?;
        }
        let mut clips = Vec::new();
        for path in look.files() {
            clips.extend(self.geography.clips.get(path).ok_or_else(|| {
                let known = self.geography.clips.keys().map(String::as_str).chain([Look::FIGURE]);
                Fault::unknown(format!("there is no model `{path}`"), path, known)
            })?);
        }
        if let Some(light) = &look.light {
            check_colour(&light.colour)?;
            within("range_m", light.range_m, 0.1..=MAX_PIECE_M)?;
            within("intensity", light.intensity, 0.0..=100.0)?;
            within("height_m", light.height_m, 0.0..=MAX_PIECE_M)?;
        }
        within("scale", look.scale.unwrap_or(1.0), 0.0001..=10_000.0)?;
        match look.animation.as_deref() {
            Some(name) if clips.iter().any(|clip| clip.eq_ignore_ascii_case(name)) => {}
            Some(path) if path.contains('.') => drop(self.field_at(path)?),
            Some(name) if !Look::ANIMATIONS.contains(&name) => {
                let cause = format!("there is no animation `{name}`");
                return Err(Fault::unknown(
                    cause,
                    name,
                    clips.iter().map(|clip| clip.as_str()).chain(Look::ANIMATIONS.iter().copied()),
                ));
            }
            _ => {}
        }
        look.trail.as_deref().map_or(Ok(()), check_colour)
    }

    fn field_at(&self, path: &str) -> Result<&Kind, Fault> {
        let not_a_field = || {
            Fault::new(format!("`{path}` is not a field"))
                .with_help("name it like \"Health.points\"")
        };
        let (component, field) = path.split_once('.').ok_or_else(not_a_field)?;
        let DeclaredId::Component(id) = self.find(component)? else { return Err(not_a_field()) };
        let layout = &self.components[id.index()];
        Ok(&layout.shape.fields[layout.index_of(field)?].kind)
    }
}

fn check_option(kind: &Kind, path: &str, value: &str) -> Result<(), Fault> {
    match kind {
        Kind::Enum { options } if !options.iter().any(|option| option == value) => {
            Err(Fault::unknown(
                format!("`{path}` is never `{value}`"),
                value,
                options.iter().map(String::as_str),
            ))
        }
        _ => Ok(()),
    }
}

pub fn check_effect(effect: &Effect, event: &Layout, assets: &Assets) -> Result<(), Fault> {
    let files =
        assets.iter().filter(|(_, asset)| asset.colour.is_none()).map(|(path, _)| path.as_str());
    let sounds = Effect::SOUNDS.iter().copied().chain(files);
    if let Some(sound) =
        effect.sound.as_deref().filter(|sound| !sounds.clone().any(|known| known == *sound))
    {
        return Err(Fault::unknown(format!("there is no sound `{sound}`"), sound, sounds));
    }
    if let Some(at) = &effect.at
        && !matches!(event.shape.fields[event.index_of(at)?].kind, Kind::Position | Kind::Entity)
    {
        return Err(Fault::new(format!(
            "an effect's `at` names a position or an entity, and `{at}` is neither"
        )));
    }
    effect.text.as_deref().map(|text| event.index_of(text)).transpose()?;
    effect.colour.as_deref().map_or(Ok(()), check_colour)?;
    within("size_m", effect.size_m.unwrap_or(1.0), 0.001..=MAX_PIECE_M)?;
    within("seconds", effect.seconds.unwrap_or(1.0), 0.001..=60.0)?;
    match effect.kind {
        EffectKind::Beam if effect.at.is_none() => {
            Err(Fault::new("a beam needs `at`: the field that it goes to"))
        }
        EffectKind::Text if effect.text.is_none() => {
            Err(Fault::new("a text needs `text`: the field that it shows"))
        }
        EffectKind::Sound if effect.sound.is_none() => {
            Err(Fault::new("a sound needs `sound`: which one to play"))
        }
        _ => Ok(()),
    }
}

pub fn check_size(size: Vec3, most_m: f64) -> Result<(), Fault> {
    [size.x, size.y, size.z]
        .into_iter()
        .try_for_each(|side| within("size", side, 0.001..=most_m).map(drop))
}

fn check_colour(colour: &str) -> Result<(), Fault> {
    let digits = colour.strip_prefix('#').unwrap_or_default();
    match digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        true => Ok(()),
        false => Err(Fault::new(format!("`{colour}` is not a colour"))
            .with_help("write it like \"#ffcc00\"")),
    }
}

/// The key as clients are told it, whatever its letter case.
pub fn key(given: &str) -> Result<String, Fault> {
    let named =
        ["Tab", "Mouse1", "Mouse2", "Mouse3"].into_iter().find(|it| it.eq_ignore_ascii_case(given));
    let is_one_sign = given.len() == 1 && given.bytes().all(|sign| sign.is_ascii_alphanumeric());
    match named.map(String::from).or_else(|| is_one_sign.then(|| given.to_ascii_uppercase())) {
        Some(key) if TAKEN_KEYS.contains(&key.as_str()) => {
            Err(Fault::new(format!("the key `{key}` is taken"))
                .with_help(format!("the viewer uses {}", TAKEN_KEYS.join(", "))))
        }
        Some(key) => Ok(key),
        None => Err(Fault::new(format!("`{given}` is not a key"))
            .with_help("use a letter, a digit, \"Tab\", or \"Mouse1\" to \"Mouse3\"")),
    }
}
