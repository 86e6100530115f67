//! The rules of a world that has none of its own: avatars have health, and count how far they
//! have walked. Also what makes any player's text plain.

use throng_wire::{
    Vec3,
    look::Look,
    schema::{Audience, BodyKind, MAX_NAME_BYTES},
};

use super::{Fault, Field, PrefabOptions, Rules};

const MAX_JOURNEY_M: f64 = 1e9;

pub fn declare(rules: &mut Rules) -> Result<(), Fault> {
    let points = Field::int(0, u16::MAX.into()).starting(100);
    let health = rules.component("Health", [("points", points)], Audience::Everyone)?;
    let metres = Field::number(0.0, MAX_JOURNEY_M, 0.5);
    let journey = rules.component("Journey", [("metres", metres)], Audience::Owner)?;
    let milestone = rules.component("Milestone", [("at", Field::position())], Audience::Nobody)?;

    let mut look = Look::default();
    (look.model, look.label) = (Some(Look::FIGURE.into()), Some("Name.text".into()));
    let options = PrefabOptions::new().body(BodyKind::Avatar).bumps(false).look(look);
    let avatar = rules.prefab("Avatar", options.with(health, []).with(journey, []))?;

    let stride = rules.timer("Stride", Some(1.0))?;
    rules.on(avatar, stride, move |turn| {
        let own = turn.own()?;
        let (at, metres) = (own.position(), own.get::<f64>(journey, "metres")?);
        let was_at = if own.has(milestone) { own.get::<Vec3>(milestone, "at")? } else { at };
        turn.set(journey, "metres", (metres + (at - was_at).level_length()).min(MAX_JOURNEY_M))?;
        turn.add(milestone, [("at", at.into())])
    })
}

/// What a player is called, given what it asked for and the id that its avatar will have.
pub(super) fn name(asked: &str, id: u64) -> String {
    Some(text(asked, MAX_NAME_BYTES))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| format!("Player {}", id % 10_000))
}

/// A player's text without the characters that act on a terminal or reorder the text around it.
pub fn text(text: &str, max_bytes: usize) -> String {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let text = text.replace(acts, " ");
    let text = text.trim();
    text[..text.floor_char_boundary(max_bytes)].into()
}
