//! Parties, which last as long as two of their members stay.

use throng_wire::EntityId;

use super::Invitation;
use crate::{
    Sim,
    game::{
        Game,
        services::{Asked, Served, Service, player},
    },
};

const MAX_MEMBERS: usize = 8;

pub const SERVICES: &[Service] = &[
    Service::of_company("party.invite", 2, || vec![player()], invite),
    Service::of_company("party.accept", 2, || vec![player()], accept),
    Service::of_company("party.remove", 5, || vec![player()], remove),
    Service::of_company("party.leave", 5, Vec::new, leave),
];

fn invite(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let other = game.find_person(asked)?.id;
    match game.books.company.party_of(asked.avatar) {
        party if party.contains(&other) => Err("they are in your party".into()),
        party if party.len() >= MAX_MEMBERS => Err("your party is full".into()),
        _ => game.invite(Invitation::Party, asked.avatar, other),
    }
}

fn accept(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let (me, host) = (asked.avatar, game.accept(Invitation::Party, asked)?);
    game.check_reachable(me, host)?;
    match game.books.company.party_of(host) {
        party if party.contains(&me) => return Ok(()),
        party if party.len() >= MAX_MEMBERS => return Err("that party is full".into()),
        _ => game.leave_party(me),
    }
    let (new, company) = (game.books.counts.next_serial() as u64, &mut game.books.company);
    let party = *company.own(host)?.party.get_or_insert(new);
    company.own(me)?.party = Some(party);
    let members = company.parties.entry(party).or_insert_with(|| vec![host]);
    members.push(me);
    for id in members.iter() {
        game.views.outdate_company(*id);
    }
    Ok(())
}

fn remove(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let other = game.find_person(asked)?.id;
    match game.books.company.party_of(asked.avatar) {
        party if party.first() != Some(&asked.avatar) => {
            return Err("you do not lead a party".into());
        }
        party if !party.contains(&other) => return Err("they are not in your party".into()),
        _ => game.leave_party(other),
    }
    Ok(())
}

fn leave(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    game.leave_party(asked.avatar);
    game.decline(Invitation::Party, asked.avatar)
}

impl Game {
    /// A zone with nothing to say of it is as it is for everyone.
    pub(super) fn switch_for_party(
        &mut self,
        avatar: EntityId,
        changes: &[(String, Option<bool>)],
    ) {
        let company = &self.books.company;
        for id in company
            .party_of(avatar)
            .iter()
            .copied()
            .filter(|it| *it != avatar)
            .chain([avatar])
            .collect::<Vec<_>>()
        {
            let Ok(member) = self.books.company.own(id) else { continue };
            for (name, on) in changes {
                match on {
                    Some(on) => member.profile.zones.insert(name.clone(), *on),
                    None => member.profile.zones.remove(name),
                };
            }
            self.write_profile(id);
        }
    }

    pub(super) fn leave_party(&mut self, id: EntityId) {
        let company = &mut self.books.company;
        let Some(party) = company.members.get_mut(&id).and_then(|member| member.party.take())
        else {
            return;
        };
        let members = company.parties.entry(party).or_default();
        for id in members.iter() {
            self.views.outdate_company(*id);
        }
        members.retain(|member| *member != id);
        if members.len() <= 1 {
            for last in company.parties.remove(&party).unwrap_or_default() {
                company.members.entry(last).and_modify(|member| member.party = None);
            }
        }
    }
}
