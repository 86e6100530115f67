use throng_lab::Deployment;

use crate::{
    scripted::{all, printed},
    stage::seconds,
    streamed::{ENDLESS, Folder},
    walkers::LEVEL,
};

/// It knows where every key is, and nothing of the walls.
const SCRIPT: &str = "
    local Lock = world.component('Lock', { number = field.int(0, 9) })
    local Gate = world.prefab('Gate', { collider = { size = vec(2.5, 3, 0.3) }, components = { Lock } })
    local Key, Prize = world.prefab('Key', { components = { Lock } }), world.prefab('Prize', {})
    world.prefab('Rat', {})
    local Open = world.message('Open', {})
    Gate:on(Open, function(self) self.tangible = false end)
    local function numbered(self, prefab)
        for _, other in world.nearby(self.position, 60, { prefab = prefab }) do
            if other:get(Lock).number == self:get(Lock).number + 1 then return other end
        end
    end
    local Thief = world.prefab('Thief', { walker = { speed_m_per_s = 6 }, components = { Lock } })
    local Begin = world.timer('Begin')
    Thief:on(world.Spawned, function(self) self:start(Begin, 1) end)
    Thief:on(Begin, function(self) self:walk({ to = world.nearest(self.position, 60, { prefab = Prize }) }) end)
    Thief:on(world.Walked, function(self, walked)
        local key = numbered(self, Key)
        if not key then
            if walked.arrived then print('won') end
        elseif walked.arrived and (key.position - self.position):length() < 1.5 then
            print(`key {key:get(Lock).number}`)
            numbered(self, Gate):send(Open)
            self:get(Lock).number += 1
            self:start(Begin, 0.3)
        else
            print(if walked.arrived then 'a door was walked round' else 'locked')
            self:walk({ to = key })
        end
    end)";

#[test]
fn an_npc_gets_through_a_dungeon_of_each_style_key_by_key() {
    for (style, settings) in
        [("maze", LEVEL), ("braided", ENDLESS), ("rooms", ENDLESS), ("caves", LEVEL)]
    {
        let zone = format!(
            "[[dungeon]]\nat = [0, 2]\nstyle = '{style}'\nseed = 5\nsize = [15, 15]\nkeys = 2\ndoor = 'Gate'\nkey = 'Key'\nnumber = 'Lock.number'\n\
            goal = 'Prize'\nstart = 'Thief'\nspots = [{{ prefab = 'Rat', count = 3 }}]\nlights = '#ffaa55'\nroof = true"
        );
        let mut played = Folder::new(settings, SCRIPT, &[("zones/crypt.toml", &zone)])
            .start(Deployment::lone(1), 1);
        played.lab.run(seconds(150.0));
        assert_eq!(
            printed(&mut played.lab),
            ["locked", "key 1", "locked", "key 2", "won"],
            "{style}"
        );
        assert_eq!(all(&played.lab, "Rat").len(), 3);
    }
}
