//! What stories about land and zones are told with: a world folder, on each kind of deployment.

use std::fs;

use tempfile::TempDir;
use throng_client::Controls;
use throng_content::{Code, World};
use throng_lab::{Deployment, Lab, Link};
use throng_sim::game::{Fault, Turn};
use throng_space::Vec3;

use crate::{
    scripted::{at, avatar},
    stage::seconds,
};

/// Level land at a height of 8 m, in small tiles. Players start at the origin, where two nodes meet.
pub const ENDLESS: &str = "[world]\ncorner_m = [-256, -256]\nside_m = 512\nspawn_radius_m = 0\nview_m = 60\nreach_m = 60\n\
    [terrain]\nendless = true\nheight_m = 0\ntile_m = 64\ntile_samples = 33\nload_m = 128\nhorizon_m = 700\n";
const PRELUDE: &str = "local world = require('@throng'); local field, vec = world.field, world.vec; \
    local Avatar = world.prefab('Avatar', { body = 'avatar', saved = true }); ";

pub struct Folder(TempDir);

impl Folder {
    pub fn new(settings: &str, script: &str, files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("world.toml", settings);
        folder.write("scripts/main.luau", format!("{PRELUDE}{script}"));
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// One upright rectangle across x, of this width and 4 m high.
    pub fn write_wall(&self, name: &str, width_m: f32) {
        let x = width_m / 2.0;
        let corners = [
            [-x, 0.0, 0.0],
            [x, 0.0, 0.0],
            [x, 4.0, 0.0],
            [-x, 0.0, 0.0],
            [x, 4.0, 0.0],
            [-x, 4.0, 0.0],
        ];
        self.write(
            &format!("models/{name}.bin"),
            corners.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
        );
        let gltf = serde_json::json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-x, 0, 0], "max": [x, 4, 0] }],
            "bufferViews": [{ "buffer": 0, "byteLength": 72 }], "buffers": [{ "uri": format!("{name}.bin"), "byteLength": 72 }],
        });
        self.write(&format!("models/{name}.gltf"), gltf.to_string());
    }

    pub fn world(&self) -> World {
        World::load(self.0.path(), &[]).unwrap_or_else(|problem| panic!("{problem}"))
    }

    pub fn start(&self, deployment: Deployment, players: usize) -> Played {
        let world = self.world();
        let mut lab = Lab::try_new(&world, None, deployment, 7, |_| {})
            .unwrap_or_else(|problem| panic!("{problem}"));
        (0..players).for_each(|_| _ = lab.join(Link::default(), None));
        lab.run(seconds(2.5));
        Played { lab, world }
    }

    /// On one sim, on two nodes, and with every entity changing sim on every tick.
    pub fn everywhere(&self, players: usize) -> impl Iterator<Item = Played> {
        let all = [
            ("lone", Deployment::lone(1)),
            ("two nodes", Deployment::cluster(2)),
            ("restless", Deployment::restless()),
        ];
        all.into_iter()
            .inspect(|(name, _)| eprintln!("on {name}"))
            .map(move |(_, deployment)| self.start(deployment, players))
    }
}

pub struct Played {
    pub lab: Lab,
    world: World,
}

impl Played {
    /// As when the folder has been saved.
    pub fn reload(&mut self) {
        self.lab.reload(Code::read(&self.world.pipeline).unwrap().into()).unwrap();
        self.lab.run(seconds(2.0));
    }

    pub fn restart(&mut self) {
        self.lab.save_all();
        self.lab.restart(seconds(1.0)).unwrap();
        self.lab.run(seconds(3.0));
    }

    /// As a handler of a player's avatar.
    pub fn handle(&mut self, player: usize, handler: impl Fn(&mut Turn) -> Result<(), Fault>) {
        self.lab.intervene(Some(avatar(&self.lab, player)), &handler).unwrap();
        self.lab.run(seconds(1.5));
    }

    pub fn leap(&mut self, player: usize, [x, z]: [f64; 2]) {
        self.handle(player, |turn| turn.set_position(turn.ground(x, z)));
    }

    /// Sprints towards +z, and gives where that ends. The client must have predicted as much.
    pub fn run_south(&mut self, player: usize, for_s: f64) -> Vec3 {
        self.lab.players[player].session.set_controls(Controls::sprinting(0.0));
        self.lab.run(seconds(for_s));
        self.lab.players[player].session.set_controls(Controls::facing(0.0));
        self.lab.run(seconds(1.0));
        assert_eq!(
            self.lab.players[player].session.predicted_body().unwrap().position,
            self.at(player)
        );
        self.at(player)
    }

    pub fn at(&self, player: usize) -> Vec3 {
        at(&self.lab, avatar(&self.lab, player))
    }

    /// The one height that every player, and every sim that has the tile, has there.
    #[track_caller]
    pub fn ground_m(&self, x: f64, z: f64) -> f64 {
        let sims = self
            .lab
            .live_hosts()
            .map(|(_, host)| host.sim.scene())
            .filter(|it| it.is_ready(Vec3::new(x, 0.0, z)));
        let scenes =
            self.lab.players.iter().filter_map(|player| player.session.scene()).chain(sims);
        let heights: Vec<_> = scenes.map(|scene| scene.terrain().height_m(x, z)).collect();
        assert!(
            heights.len() > self.lab.players.len() && heights.iter().all(|it| *it == heights[0]),
            "{heights:?}"
        );
        heights[0]
    }

    pub fn corrections(&self, player: usize) -> u64 {
        self.lab.players[player].session.stats().corrections
    }
}
