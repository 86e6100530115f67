use throng_client::Value;
use throng_content::Problem;
use throng_lab::Lab;

use crate::{
    kept::*,
    scripted::{all, faults, seen, the},
    stage::seconds,
};

const COINS: &str = "coins = field.int(0, 999)";

fn bank(fields: &str, more: &str) -> String {
    format!(
        "local Purse = world.component('Purse', {{ {fields} }}, {{ saved = true }})
        local Bank = world.prefab('Bank', {{ saved = true, components = {{ Purse }} }})
        Bank:place({{ at = vec(3, 0, 0) }})
        {more}"
    )
}

/// A bank that has 700 coins.
fn rich() -> Lab {
    keep(&bank(COINS, "Bank:on(world.Spawned, function(self) self:get(Purse).coins = 700 end)"), 1)
}

type Change = fn(&mut Lab, &str) -> Result<(), String>;

/// Scripts change in a running world, or in one that is stopped.
const CHANGES: [Change; 2] = [
    |lab, script| {
        let code = code(script);
        lab.reload(code.clone())
            .map_err(|it| Problem::of_fault(&it, "".as_ref(), &code.scripts).to_string())?;
        lab.run(seconds(2.0));
        Ok(())
    },
    |lab, script| {
        lab.save_all();
        let old = std::mem::replace(&mut lab.assembly.code, code(script));
        let outcome = lab.restart(seconds(0.0)).map_err(|problem| problem.to_string());
        if outcome.is_err() {
            lab.assembly.code = old;
            lab.restart(seconds(0.0)).unwrap();
        }
        lab.run(seconds(2.0));
        outcome
    },
];

fn read(lab: &Lab, path: &str) -> Option<Value> {
    assert_eq!(faults(lab), [""; 0]);
    seen(lab, 0, the(lab, "Bank"), path)
}

#[test]
fn fields_are_added_and_widened_and_one_that_is_dropped_comes_back_until_it_is_forgotten() {
    for change in CHANGES {
        let mut lab = rich();
        change(
            &mut lab,
            &bank("coins = field.number(0, 5000, 0.5), gems = field.int(0, 9, 4)", ""),
        )
        .unwrap();
        assert_eq!(
            (read(&lab, "Purse.coins"), read(&lab, "Purse.gems")),
            (Some(700.0.into()), Some(4.into()))
        );

        let (gems, both) = (
            "gems = field.int(0, 9)",
            "gems = field.int(0, 9), coins = field.number(0, 5000, 0.5)",
        );
        change(
            &mut lab,
            &bank(gems, "Bank:on(world.Loaded, function(self) self:get(Purse).gems = 1 end)"),
        )
        .unwrap();
        restart(&mut lab, 0.0);
        change(&mut lab, &bank(both, "")).unwrap();
        assert_eq!(
            (read(&lab, "Purse.coins"), read(&lab, "Purse.gems")),
            (Some(700.0.into()), Some(1.into()))
        );

        let forget = "Purse:migrate(1, { forget = { 'coins' } })";
        change(&mut lab, &bank(gems, forget)).unwrap();
        change(&mut lab, &bank(both, forget)).unwrap();
        assert_eq!(read(&lab, "Purse.coins"), Some(0.0.into()));
    }
}

#[test]
fn a_change_that_would_lose_values_is_refused_with_the_line_that_makes_it_work() {
    let cases = [
        (
            "gold = field.int(0, 999)",
            "Purse:migrate(1, { rename = { coins = \"gold\" } })",
            "",
            "Purse.gold",
            Value::Int(700),
        ),
        (
            "coins = field.int(0, 99)",
            "Purse:migrate(1, { convert = { coins = function(old) return ... end } })",
            "old // 10",
            "Purse.coins",
            70.into(),
        ),
        (
            "coins = field.text(9)",
            "Purse:migrate(1, { convert = { coins = function(old) return ... end } })",
            "`${old}`",
            "Purse.coins",
            "$700".into(),
        ),
    ];
    for (change, (fields, line, filling, path, wanted)) in
        CHANGES.iter().flat_map(|it| cases.iter().map(move |case| (it, case)))
    {
        let mut lab = rich();
        let refusal = change(&mut lab, &bank(fields, "")).unwrap_err();
        assert!(refusal.contains(line) && refusal.contains("scripts/main.luau:1"), "{refusal}");
        assert_eq!(read(&lab, "Purse.coins"), Some(700.into()));

        change(&mut lab, &bank(fields, &line.replace("...", filling))).unwrap();
        assert_eq!(read(&lab, path).as_ref(), Some(wanted));
        restart(&mut lab, 0.0);
        assert_eq!(read(&lab, path).as_ref(), Some(wanted), "it is migrated once");
        assert!(change(&mut lab, &bank(fields, "")).unwrap_err().contains("put them back"));
    }
}

#[test]
fn an_entity_that_slept_through_several_migrations_gets_them_all_in_order() {
    let mut lab = rich();
    crate::scripted::put(&mut lab, 0, [480.0, 480.0]);
    lab.run(seconds(15.0));
    assert_eq!(all(&lab, "Bank"), []);
    let first = "Purse:migrate(1, { rename = { coins = 'gold' } })";
    CHANGES[0](&mut lab, &bank("gold = field.int(0, 999)", first)).unwrap();
    let second = format!(
        "{first} Purse:migrate(2, {{ convert = {{ gold = function(old) return old / 100 end }} }})"
    );
    CHANGES[1](&mut lab, &bank("gold = field.int(0, 9)", &second)).unwrap();
    crate::scripted::put(&mut lab, 0, [0.0, 0.0]);
    assert_eq!(read(&lab, "Purse.gold"), Some(7.into()));
}

#[test]
fn a_conversion_that_fails_loses_nothing() {
    for (index, change) in CHANGES.iter().enumerate() {
        let convert = |to: &str| {
            bank(
                "coins = field.int(0, 99)",
                &format!(
                    "Purse:migrate(1, {{ convert = {{ coins = function(old) return {to} end }} }})"
                ),
            )
        };
        let mut lab = rich();
        let said = change(&mut lab, &convert("old"))
            .err()
            .into_iter()
            .chain(faults(&lab))
            .collect::<String>();
        assert!(said.contains("the saved `Purse.coins` is 700"), "{index}: {said}");
        lab.notices.clear();
        change(&mut lab, &convert("old // 10")).unwrap();
        assert_eq!(read(&lab, "Purse.coins"), Some(70.into()));
    }
}

#[test]
fn components_and_prefabs_are_renamed_with_was_and_a_dropped_prefab_keeps_its_entities() {
    let vault = "local Till = world.component('Till', { coins = field.int(0, 999) }, { saved = true, was = 'Purse' })
        world.prefab('Vault', { saved = true, was = 'Bank', components = { Till } }):place({ at = vec(3, 0, 0) })";
    for change in CHANGES {
        let mut lab = rich();
        let id = the(&lab, "Bank");
        change(&mut lab, "").unwrap();
        assert_eq!(lab.hosts[0].sim.entity_count(), 1);
        change(&mut lab, vault).unwrap();
        assert_eq!((the(&lab, "Vault"), seen(&lab, 0, id, "Till.coins")), (id, Some(700.into())));
    }
}

#[test]
fn a_rename_keeps_the_first_name_and_one_that_would_lose_it_is_refused() {
    let script = |component: &str, prefab: &str| {
        let was = |text: &str| {
            text.split_once(' ').map_or(String::new(), |(_, was)| format!("was = '{was}'"))
        };
        let [c, p] = [component, prefab].map(|it| it.split(' ').next().unwrap().to_owned());
        format!(
            "local It = world.component('{c}', {{ {COINS} }}, {{ saved = true, {} }})
            world.prefab('{p}', {{ saved = true, components = {{ It }}, {} }}):place({{ at = vec(3, 0, 0) }})",
            was(component),
            was(prefab)
        )
    };
    for change in CHANGES {
        let mut lab = rich();
        assert!(change(&mut lab, &script("Till", "Bank")).unwrap_err().contains("was = \"Purse\""));
        change(&mut lab, &script("Till Purse", "Vault Bank")).unwrap();
        for (component, prefab, first) in [
            ("Till", "Vault Bank", "Purse"),
            ("Pouch Till", "Vault Bank", "Purse"),
            ("Till Purse", "Vault", "Bank"),
            ("Till Purse", "Safe Vault", "Bank"),
        ] {
            assert!(
                change(&mut lab, &script(component, prefab))
                    .unwrap_err()
                    .contains(&format!("was = \"{first}\""))
            );
        }
        change(&mut lab, &script("Pouch Purse", "Safe Bank")).unwrap();
        restart(&mut lab, 0.0);
        assert_eq!(seen(&lab, 0, the(&lab, "Safe"), "Pouch.coins"), Some(700.into()));
    }
}

#[test]
fn items_of_a_kind_that_is_dropped_are_kept_and_follow_its_new_name() {
    let mut lab = keep("", 1);
    stock(&mut lab, 0, &[("gem", 3)]);
    for (items, wanted) in
        [("", "3 gem"), ("item.jewel = { stack = 9, was = ['bead', 'gem'] }", "3 jewel")]
    {
        lab.reload(code_with("", &format!("item.stick = {{}}\n{items}"))).unwrap();
        restart(&mut lab, 0.0);
        assert_eq!((bag(&lab, 0), audited(&mut lab).held), (wanted.into(), 3));
    }
}
