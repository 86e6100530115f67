//! Friends and blocking. Each player writes only its own lists, so neither needs the other in memory.

use throng_wire::{EntityId, saved::Person};

use crate::{
    Sim,
    game::{
        Game,
        services::{Asked, Served, Service, Setback, player},
    },
};

const MAX_LISTED: usize = 200;

pub const SERVICES: &[Service] = &[
    Service::of_company("friends.add", 2, || vec![player()], add),
    Service::of_company("friends.remove", 5, || vec![player()], remove),
    Service::of_company("friends.block", 5, || vec![player()], block),
    Service::of_company("friends.unblock", 5, || vec![player()], unblock),
];

fn list(people: &mut Vec<Person>, person: Person) -> Served {
    people.retain(|known| known.id != person.id);
    if people.len() >= MAX_LISTED {
        return Err(format!("your list has {MAX_LISTED} already").into());
    }
    people.push(person);
    Ok(())
}

/// Someone on a list may have deleted their account since.
fn listed(game: &mut Game, asked: &Asked) -> Result<EntityId, Setback> {
    let (profile, who) = (&game.books.company.own(asked.avatar)?.profile, asked.text("player"));
    let mut people = profile.friends.iter().chain(&profile.blocked);
    match people
        .find(|person| person.id.to_string() == who || person.name.eq_ignore_ascii_case(who))
    {
        Some(person) => Ok(person.id),
        None => Ok(game.find_person(asked)?.id),
    }
}

fn add(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let person = game.find_person(asked)?;
    let (other, profile) = (person.id, &mut game.books.company.own(asked.avatar)?.profile);
    list(&mut profile.friends, person)?;
    profile.blocked.retain(|person| person.id != other);
    game.books.company.admired.insert((other, asked.avatar));
    game.write_profile(asked.avatar);
    game.views.outdate_company(other);
    Ok(())
}

fn remove(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let other = listed(game, asked)?;
    part(game, asked.avatar, other)
}

/// Also declines the other's invitation, until that player next joins.
fn part(game: &mut Game, me: EntityId, other: EntityId) -> Served {
    let company = &mut game.books.company;
    company.own(me)?.profile.friends.retain(|person| person.id != other);
    if !company.admired.remove(&(other, me)) {
        company.admired.remove(&(me, other));
    }
    game.write_profile(me);
    game.views.outdate_company(other);
    Ok(())
}

fn block(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let person = game.find_person(asked)?;
    let other = person.id;
    list(&mut game.books.company.own(asked.avatar)?.profile.blocked, person)?;
    part(game, asked.avatar, other)
}

fn unblock(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let other = listed(game, asked)?;
    game.books.company.own(asked.avatar)?.profile.blocked.retain(|person| person.id != other);
    game.write_profile(asked.avatar);
    Ok(())
}
