//! What the Studio is told of a gateway's clients. `web/studio/src/api/live.ts` has the shapes.

use serde_json::{Value as Json, json};
use throng_gateway::{Reading, Traffic};
use throng_wire::EntityId;

use super::{Edge, Route};

impl Edge {
    /// Of all its clients or, with an avatar, of its player if that is one of them.
    pub fn read_gauges(&mut self, avatar: Option<EntityId>) -> Option<Json> {
        let (now, gateway) = (self.core.elapsed(), &mut self.core.gateway);
        let (readings, Traffic { components, prefabs }, shown) = match avatar {
            Some(avatar) => gateway
                .follow(now, avatar)
                .map(|(own, traffic, shown)| (vec![own], traffic, shown))?,
            None => {
                Some(gateway.read_gauges(now)).map(|(all, traffic)| (all, traffic, Vec::new()))?
            }
        };
        let entities = shown
            .iter()
            .map(|(id, prefab, is_owed)| json!({ "id": id, "prefab": prefab, "is_owed": is_owed }));
        let mut all = json!({ "components": components, "prefabs": prefabs });
        (all["clients"], all["entities"]) =
            (readings.iter().map(|it| self.client(it)).collect(), entities.collect());
        Some(all)
    }

    fn client(&self, it: &Reading) -> Json {
        let is_quic = matches!(self.core.routes.get(&it.connection), Some(Route::Quic(_)));
        json!({
            "avatar": it.avatar,
            "node": self.node.unwrap_or_default().0,
            "transport": if is_quic { "quic" } else { "websocket" },
            "round_trip_ms": it.round_trip_ms,
            "loss": it.loss,
            "bytes_per_s": it.bytes_per_s,
            "budget_bytes_per_s": it.budget_bytes_per_s,
            "in_view": it.in_view,
            "backlog": it.backlog,
        })
    }

    pub fn memory_bytes(&self) -> usize {
        self.core.gateway.memory_bytes()
    }
}
