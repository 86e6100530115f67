//! Mail. Each piece is a record of its own that holds its items, so sending writes nothing of the receiver's.

use throng_wire::{
    EntityId,
    saved::{Holder, Mail, Person, Query, Record, Stack, Table},
};

use super::{Card, Profile};
use crate::{
    Sim,
    game::{
        Field, Game,
        cluster::{Cargo, Sequel},
        items::{Deal, goods},
        services::{Asked, Served, Service, Setback, player, stacks},
        views::ViewKind,
    },
};

const MAX_MAIL: usize = 100;
const MAX_TEXT_BYTES: u16 = 500;

pub const SERVICES: &[Service] = &[
    Service::new(
        "mail.send",
        1,
        || vec![player(), ("text", Field::text(MAX_TEXT_BYTES)), stacks(8)],
        send,
    )
    .durable(),
    Service::new("mail.take", 10, || vec![mail()], take).durable(),
    Service::new("mail.delete", 10, || vec![mail()], delete).durable(),
];

fn mail() -> (&'static str, Field) {
    ("mail", Field::int(0, throng_wire::saved::MAX_SUM))
}

impl Card {
    /// The server's own mail is never refused, so more may wait behind these.
    pub fn mailbox(&self) -> &[Mail] {
        &self.mail[..self.mail.len().min(MAX_MAIL)]
    }
}

fn send(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (me, to) = (asked.avatar, asked.find_person()?.id);
    let (is_blocked, waiting) = match game.books.cards.get(&to) {
        Some(card) => (card.ties.blocks(me), card.mail.len()),
        None => {
            let journal = &mut game.books.journal;
            let mail = journal.read(Query::list(Table::Mail, vec![to.0 as i64], MAX_MAIL as u32));
            let profile =
                journal.get(Table::Profiles, to)?.and_then(|record| record.read::<Profile>().ok());
            (profile.is_some_and(|profile| profile.blocks(me)), mail?.records.len())
        }
    };
    if is_blocked || waiting >= MAX_MAIL {
        return Err("their mailbox takes no more".into());
    }
    let text = game.censor(sim, me, "mail", asked.text("text"), MAX_TEXT_BYTES)?;
    let mut deal = match asked.stacks().next() {
        Some(_) => game.begin_deal(sim, "mail", &[me])?,
        None if text.is_empty() => return Err("that mail is empty".into()),
        None => game.rules.deal("mail", Vec::new()),
    };
    let stacks = asked
        .stacks()
        .map(|(id, count)| goods::take(deal.own(), id, count))
        .collect::<Result<_, _>>()?;
    game.post_mail(
        sim,
        deal,
        (game.books.cards.get(&me).map(|card| card.account.person()), to),
        text,
        stacks,
    );
    Ok(())
}

fn named(game: &mut Game, asked: &Asked) -> Result<Mail, Setback> {
    let (id, mailbox) = (
        asked.fields.read("mail"),
        game.books.cards.get(&asked.avatar).ok_or("you have left")?.mailbox(),
    );
    Ok(mailbox.iter().find(|mail| Some(mail.id) == id).ok_or("that mail is gone")?.clone())
}

/// What does not fit stays in the mail.
fn take(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (mut mail, mut deal) =
        (named(game, asked)?, game.begin_deal(sim, "mail", &[asked.avatar])?);
    for stack in &mut mail.stacks {
        let own = &mut deal.sides[0];
        let mut renamed = stack.clone();
        renamed.item = game.rules.catalogue.current_name(&stack.item).into();
        let fitted = goods::add(&game.rules.catalogue, &mut own.holding, own.room, &renamed);
        // A kind that was renamed on the way is consumed under one name and created under the other.
        let between = if renamed.item == stack.item { asked.avatar.into() } else { Holder::NOBODY };
        deal.note(&stack.times(fitted), Holder::mail(mail.id), between);
        deal.note(&renamed.times(fitted), between, asked.avatar.into());
        stack.count -= fitted;
    }
    if deal.lines.is_empty() {
        return Err(if mail.stacks.is_empty() {
            "that mail has no items"
        } else {
            "you have no room for that"
        }
        .into());
    }
    mail.stacks.retain(|stack| stack.count > 0);
    game.settle(sim, deal);
    game.file_mail(sim, asked.avatar, mail.id, Some(mail));
    Ok(())
}

fn delete(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let mail = named(game, asked)?;
    if !mail.stacks.is_empty() {
        return Err("take its items first".into());
    }
    game.file_mail(sim, asked.avatar, mail.id, None);
    Ok(())
}

impl Game {
    /// Mail from nobody creates its items.
    pub(in crate::game) fn post_mail(
        &mut self,
        sim: &mut Sim,
        mut deal: Deal,
        (from, to): (Option<Person>, EntityId),
        text: String,
        mut stacks: Vec<Stack>,
    ) {
        let (id, source) = (
            self.books.counts.next_serial(),
            from.as_ref().map_or(Holder::NOBODY, |it| it.id.into()),
        );
        for (number, stack) in (1..).zip(&mut stacks) {
            stack.id = number;
            deal.note(stack, source, Holder::mail(id));
        }
        if !stacks.is_empty() {
            self.settle(sim, deal);
        }
        self.file_mail(
            sim,
            to,
            id,
            Some(Mail { id, from, text, sent_s: self.books.now_s(), stacks }),
        );
    }

    fn file_mail(&mut self, sim: &Sim, owner: EntityId, id: i64, mail: Option<Mail>) {
        let journal = &mut self.books.journal;
        match &mail {
            Some(mail) => journal.put(Table::Mail, Record::new(id, owner.0 as i64, id, mail)),
            None => journal.delete(Table::Mail, id),
        }
        let commit = journal.hurry();
        let is_sure = self.is_sure_of(owner);
        if let Some(card) = self.books.cards.get_mut(&owner).filter(|_| is_sure) {
            let at = card.mail.partition_point(|known| known.id < id);
            let old = usize::from(card.mail.get(at).is_some_and(|known| known.id == id));
            card.mail.splice(at..at + old, mail);
            card.mail_commit = commit;
            self.views.outdate(sim, owner, ViewKind::Mail);
        } else if sim.border.is_shared {
            self.after_commit(Sequel::Send(owner, Cargo::MailCame));
        }
    }
}
