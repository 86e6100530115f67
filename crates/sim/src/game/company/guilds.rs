//! Guilds. One is in memory while any of its members is.

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    saved::{Person, Record, Table},
};

use super::{Company, Invitation};
use crate::{
    Sim,
    game::{
        Field, Game,
        services::{Asked, Served, Service, Setback, player},
    },
};

const MAX_MEMBERS: usize = 200;
const MAX_NAME_CHARS: usize = 24;

pub const SERVICES: &[Service] = &[
    Service::of_company(
        "guild.create",
        2,
        || vec![("name", Field::text(4 * MAX_NAME_CHARS as u16))],
        create,
    )
    .after(check_name),
    Service::of_company("guild.invite", 2, || vec![player()], invite),
    Service::of_company("guild.accept", 2, || vec![player()], accept),
    Service::of_company("guild.remove", 2, || vec![player()], remove),
    Service::of_company("guild.lead", 2, || vec![player()], lead),
    Service::of_company("guild.leave", 2, Vec::new, leave),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guild {
    pub name: String,
    /// The first leads it.
    pub members: Vec<Person>,
}

impl Guild {
    pub fn has(&self, id: EntityId) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    pub fn rename_member(&mut self, person: &Person) {
        self.members
            .iter_mut()
            .filter(|it| it.id == person.id)
            .for_each(|it| it.clone_from(person));
    }
}

impl Company {
    pub(super) fn shelve_guild(&mut self, key: &str) {
        if !self
            .guilds
            .get(key)
            .is_some_and(|guild| guild.members.iter().any(|it| self.members.contains_key(&it.id)))
        {
            self.guilds.remove(key);
        }
    }

    /// The key of the guild that a member leads.
    fn led_by(&self, id: EntityId) -> Result<String, &'static str> {
        let guild = self.guild_of(id).filter(|guild| guild.members[0].id == id);
        Ok(guild.ok_or("you do not lead a guild")?.name.to_lowercase())
    }
}

fn check_name(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let name = asked.text("name").split_whitespace().collect::<Vec<_>>().join(" ");
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count())
        || !name.chars().all(|c| c.is_alphanumeric() || c == ' ')
    {
        return Err(
            format!("a guild's name is up to {MAX_NAME_CHARS} letters, digits and spaces").into()
        );
    }
    if game.censor(sim, asked.avatar, "guild_name", &name, 4 * MAX_NAME_CHARS as u16)? != name {
        return Err("this world does not allow that name".into());
    }
    Err(asked.refer_with("name", name))
}

fn create(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let (name, key) = (asked.text("name").to_owned(), asked.text("name").to_lowercase());
    if game.books.company.guild_of(asked.avatar).is_some() {
        return Err("you are in a guild already".into());
    }
    if game.books.journal.get(Table::Guilds, key.as_str())?.is_some() {
        return Err("that name is taken".into());
    }
    game.books.company.guilds.insert(key.clone(), Guild { name, members: Vec::new() });
    join(game, asked.avatar, key)
}

fn join(game: &mut Game, id: EntityId, key: String) -> Served {
    let person = game.books.company.person(id);
    game.change_guild(&key, |guild| guild.members.extend(person));
    game.books.company.own(id)?.profile.guild = Some(key);
    game.write_profile(id);
    Ok(())
}

fn invite(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    game.books.company.led_by(asked.avatar)?;
    let other = game.find_person(asked)?.id;
    game.check_reachable(asked.avatar, other)?;
    match game.books.company.guild_of(other) {
        Some(_) => Err("they are in a guild already".into()),
        None => game.invite(Invitation::Guild, asked.avatar, other),
    }
}

fn accept(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    if game.books.company.guild_of(asked.avatar).is_some() {
        return Err("you are in a guild already".into());
    }
    let host = game.accept(Invitation::Guild, asked)?;
    let key = game.books.company.led_by(host).map_err(|_| "that invitation has lapsed")?;
    if game.books.company.guilds[&key].members.len() >= MAX_MEMBERS {
        return Err("that guild is full".into());
    }
    join(game, asked.avatar, key)
}

/// The asker's guild, and the place in it of the action's `player`.
fn subject(game: &mut Game, asked: &Asked) -> Result<(String, usize), Setback> {
    let (key, other) = (game.books.company.led_by(asked.avatar)?, game.find_person(asked)?.id);
    let place =
        game.books.company.guilds[&key].members.iter().position(|member| member.id == other);
    Ok((key, place.ok_or("they are not in your guild")?))
}

fn remove(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let (key, place) = subject(game, asked)?;
    let other = game.books.company.guilds[&key].members[place].id;
    game.leave_guild(&key, other);
    Ok(())
}

fn lead(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let (key, place) = subject(game, asked)?;
    game.change_guild(&key, |guild| guild.members[..=place].rotate_right(1));
    Ok(())
}

fn leave(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    if let Some(key) = game.books.company.own(asked.avatar)?.profile.guild.clone() {
        game.leave_guild(&key, asked.avatar);
    }
    game.decline(Invitation::Guild, asked.avatar)
}

impl Game {
    pub(super) fn change_guild(&mut self, key: &str, change: impl FnOnce(&mut Guild)) {
        let Some(guild) = self.books.company.guilds.get_mut(key) else { return };
        change(guild);
        for member in &guild.members {
            self.views.outdate_company(member.id);
        }
        match guild.members.is_empty() {
            true => self.books.journal.delete(Table::Guilds, key),
            false => self.books.journal.put(Table::Guilds, Record::new(key, 0, 0, guild)),
        }
        self.books.company.shelve_guild(key);
    }

    fn leave_guild(&mut self, key: &str, id: EntityId) {
        self.change_guild(key, |guild| guild.members.retain(|member| member.id != id));
        self.books.company.members.entry(id).and_modify(|member| member.profile.guild = None);
        self.write_profile(id);
    }

    /// For an account that ends.
    pub(in crate::game) fn expel(&mut self, guild: Guild, id: EntityId) {
        let key = guild.name.to_lowercase();
        self.books.company.guilds.entry(key.clone()).or_insert(guild);
        self.leave_guild(&key, id);
    }
}
