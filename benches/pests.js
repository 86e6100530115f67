// Connections that send rubbish, stall or flood, for hostile.js. Each comes back when it is closed.
//
//   node benches/pests.js PORT COUNT [KIND]
import { randomBytes, randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const HOST = "127.0.0.1";
const RETURN_MS = 1000;
const UPGRADE = [
  "GET /play HTTP/1.1",
  `Host: ${HOST}`,
  "Connection: Upgrade",
  "Upgrade: websocket",
  "Sec-WebSocket-Version: 13",
  `Sec-WebSocket-Key: ${randomBytes(16).toString("base64")}`,
  "\r\n",
].join("\r\n");

/** A WebSocket frame of under 126 bytes, whose mask changes nothing. */
const frame = (first, bytes) => Buffer.from([first, 0x80 | bytes.length, 0, 0, 0, 0, ...bytes]);
const HELLO = frame(0x82, [1, 0, 1, ...Buffer.from("{}")]);
const EMPTY_PACKET = frame(0x82, [0, 0, 0, 0, 0]);
const many = (bytes) => Buffer.concat(Array(1000).fill(Buffer.from(bytes)));

function flood(socket, bytes) {
  const pour = () => socket.write(bytes, (error) => error || setImmediate(pour));
  pour();
}

const afterUpgrade = (act) => (socket) => {
  socket.write(UPGRADE);
  socket.once("data", () => act(socket));
};

const OVER_TCP = {
  rubbish: (socket) => flood(socket, randomBytes(4096)),
  "rubbish-messages": afterUpgrade((socket) => flood(socket, many(frame(0x82, randomBytes(100))))),
  "half-a-request": (socket) => socket.write(UPGRADE.slice(0, 40)),
  deaf: afterUpgrade((socket) => {
    socket.pause().write(HELLO);
    const talking = setInterval(() => socket.write(EMPTY_PACKET), 500);
    socket.on("close", () => clearInterval(talking));
  }),
  packets: afterUpgrade((socket) => {
    socket.write(HELLO);
    flood(socket, many(EMPTY_PACKET));
  }),
  fragments: afterUpgrade((socket) => {
    socket.write(frame(0x02, []));
    flood(socket, many(frame(0x00, [])));
  }),
  requests: (socket) => flood(socket, many(`GET /metrics HTTP/1.1\r\nHost: ${HOST}\r\n\r\n`)),
};

async function pesterTcp(act) {
  for (;;) {
    const socket = connect(port, HOST, () => act(socket));
    await new Promise((closed) =>
      socket
        .resume()
        .on("error", () => {})
        .on("close", closed),
    );
    await sleep(RETURN_MS);
  }
}

/** Five hundred datagrams a second, of which every other starts as a QUIC handshake does. */
async function pesterUdp() {
  const socket = createSocket("udp4");
  const rubbish = randomBytes(4096);
  const handshake = Buffer.from([0xc0, 0, 0, 0, 1, 8]);
  for (;;) {
    for (let sent = 0; sent < 10; sent++) {
      const some = rubbish.subarray(randomInt(2896)).subarray(0, 1200);
      socket.send(sent % 2 ? some : [handshake, some], port, HOST);
    }
    await sleep(20);
  }
}

const [port, count] = process.argv.slice(2, 4).map(Number);
const kinds = process.argv[4] ? [process.argv[4]] : [...Object.keys(OVER_TCP), "datagrams"];
for (let index = 0; index < count; index++) {
  const kind = kinds[index % kinds.length];
  void sleep(randomInt(RETURN_MS)).then(() =>
    kind === "datagrams" ? pesterUdp() : pesterTcp(OVER_TCP[kind]),
  );
}
