// One WebRTC connection, with one channel on which nothing is sent again or held for order.

/** Signals are passed on by the server, once and in order. */
type Signal = { description: RTCSessionDescriptionInit } | { candidate: RTCIceCandidateInit };

/** Each way. A peer cannot have this browser try more of its addresses than this. */
const MAX_CANDIDATES = 16;
/** A report that would queue behind so much is out of date by the time that it leaves. */
const MAX_BUFFERED_BYTES = 1024;
/** Ten come each second, and those that a stalled page missed come all at once. */
const MAX_MESSAGES_PER_S = 200;

export interface Ends {
  signal(text: string): void;
  /** Says whether that was anything that a peer may send. */
  receive(data: unknown): boolean;
}

export class Link {
  private readonly connection: RTCPeerConnection;
  private readonly channel: RTCDataChannel;
  private readonly candidates = { taken: 0, given: 0 };
  /** The one description that it still takes. A second would have it answer, and gather, again. */
  private awaited: RTCSdpType | undefined = "offer";
  private readonly tally = { second: 0, messages: 0 };
  private hasFailed = false;

  constructor(
    iceServers: RTCIceServer[],
    private readonly ends: Ends,
  ) {
    this.connection = new RTCPeerConnection({ iceServers });
    const options = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 };
    this.channel = this.connection.createDataChannel("motion", options);
    this.channel.binaryType = "arraybuffer";
    this.channel.onmessage = ({ data, timeStamp }) => {
      if (this.isFlooded(timeStamp) || !ends.receive(data)) this.close();
    };
    this.connection.ondatachannel = () => this.close();
    this.connection.onicecandidate = ({ candidate }) => {
      if (!candidate?.candidate || this.candidates.given++ >= MAX_CANDIDATES) return;
      this.signal({ candidate: candidate.toJSON() });
    };
  }

  static isOffer(text: string): boolean {
    return text.startsWith('{"description":{"type":"offer"');
  }

  get isOpen(): boolean {
    return this.channel.readyState === "open";
  }

  get isOver(): boolean {
    const { connectionState } = this.connection;
    return this.hasFailed || connectionState === "failed" || this.channel.readyState === "closed";
  }

  offer(): void {
    this.awaited = "answer";
    this.attempt(() => this.describe());
  }

  /** The connection keeps these in order by itself. */
  handleSignal(text: string): void {
    this.attempt(async () => {
      const signal = JSON.parse(text) as Signal;
      if ("description" in signal) {
        const { type, sdp = "" } = signal.description;
        if (type !== this.awaited) return;
        this.awaited = undefined;
        await this.connection.setRemoteDescription({
          type,
          sdp: sdp.replace(/^a=candidate.*\s*/gim, ""),
        });
        if (type === "offer") await this.describe();
      } else if (this.candidates.taken++ < MAX_CANDIDATES) {
        // An address that this browser cannot use is no reason to give up the others.
        await this.connection.addIceCandidate(signal.candidate).catch(() => undefined);
      }
    });
  }

  send(bytes: ArrayBuffer): void {
    if (this.isOpen && this.channel.bufferedAmount < MAX_BUFFERED_BYTES) this.channel.send(bytes);
  }

  close(): void {
    this.channel.onmessage = this.connection.onicecandidate = null;
    this.hasFailed = true;
    this.connection.close();
  }

  private isFlooded(nowMs: number): boolean {
    const [{ tally }, second] = [this, Math.floor(nowMs / 1000)];
    [tally.messages, tally.second] = [second === tally.second ? tally.messages + 1 : 1, second];
    return tally.messages > MAX_MESSAGES_PER_S;
  }

  private async describe(): Promise<void> {
    await this.connection.setLocalDescription();
    const { type, sdp } = this.connection.localDescription as RTCSessionDescription;
    this.signal({ description: { type, sdp } });
  }

  private signal(signal: Signal): void {
    try {
      this.ends.signal(JSON.stringify(signal));
    } catch {
      this.hasFailed = true;
    }
  }

  private attempt(step: () => Promise<void>): void {
    step().catch(() => (this.hasFailed = true));
  }
}
