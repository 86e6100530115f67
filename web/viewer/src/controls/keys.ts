// Tracks the keys and mouse buttons that are down, leaving alone those meant for the page.

/** `Key` and `Digit` codes name places on the keyboard, so they are the same on every layout. */
export function codeOf(key: string): string {
  if (/^[a-z]$/i.test(key)) return `Key${key.toUpperCase()}`;
  return /^\d$/.test(key) ? `Digit${key}` : key;
}

/** By `MouseEvent.button`. */
const MOUSE_CODES = ["Mouse1", "Mouse3", "Mouse2"];

/** Returns whether the key means anything to it, in which case the browser does not get it. */
type Listener = (code: string, down: boolean) => boolean;

interface Claim {
  code: string;
  listener: (down: boolean) => void;
}

export class Keys {
  /** For each key that is down, whether a listener took it. */
  private readonly held = new Map<string, boolean>();
  private readonly listeners = new Set<Listener>();
  /** The last claim to a key is the one that counts. */
  private claims: Claim[] = [];
  /** The keys that are down and went to a claim, which alone hears of their release. */
  private readonly claimed = new Map<string, Claim>();

  /** A click counts only if `takesClicks`, so the one that captures the mouse fires nothing. */
  constructor(canvas: HTMLCanvasElement, takesClicks: () => boolean) {
    addEventListener("keydown", (event) => {
      // macOS reports no release of a key while Command is down.
      if (event.metaKey) this.releaseAll();
      if (!isForThePage(event) && this.press(event.code)) event.preventDefault();
    });
    addEventListener("keyup", (event) => this.release(event.code));
    canvas.addEventListener("mousedown", (event) => {
      const code = MOUSE_CODES[event.button];
      if (code && takesClicks()) this.press(code);
    });
    addEventListener("mouseup", (event) => this.release(MOUSE_CODES[event.button]));
    addEventListener("blur", () => this.releaseAll());
    addEventListener("focusin", (event) => {
      if (isTextField(event.target)) this.releaseAll();
    });
  }

  isDown(code: string): boolean {
    return this.held.has(code);
  }

  /** Returns a function that stops the calls. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Keeps a key from every other listener. Returns a function that gives it back. */
  claim(code: string, listener: Claim["listener"]): () => void {
    const claim = { code, listener };
    this.claims.push(claim);
    return () => void (this.claims = this.claims.filter((each) => each !== claim));
  }

  isClaimed(code: string): boolean {
    return this.claims.some((claim) => claim.code === code);
  }

  /** Returns whether the key means anything. A pad and a touch screen press keys too. */
  press(code: string): boolean {
    if (this.claimed.has(code)) return true;
    if (!this.held.has(code)) {
      const claim = this.claims.filter((each) => each.code === code).at(-1);
      if (claim) {
        this.claimed.set(code, claim);
        claim.listener(true);
        return true;
      }
      this.held.set(code, false);
      const taken = [...this.listeners].map((listener) => listener(code, true)).includes(true);
      // A listener may have moved the focus, which lets every key go.
      if (this.held.has(code)) this.held.set(code, taken);
      return taken;
    }
    return this.held.get(code) === true;
  }

  release(code: string): void {
    const claim = this.claimed.get(code);
    this.claimed.delete(code);
    if (claim && this.claims.includes(claim)) claim.listener(false);
    if (this.held.delete(code)) for (const listener of this.listeners) listener(code, false);
  }

  private releaseAll(): void {
    for (const code of [...this.held.keys(), ...this.claimed.keys()]) this.release(code);
  }
}

function isForThePage(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey || isTextField(event.target)) return true;
  // A control that has the focus keeps the keys that work it.
  const isPanel = event.target instanceof Element && event.target.matches(".sheet");
  const worksControl = isPanel ? event.code === "Tab" : /^(Space|Tab|Arrow)/.test(event.code);
  return worksControl && event.target !== document.body;
}

export function isTextField(target: EventTarget | null): boolean {
  if (target instanceof HTMLInputElement) return !/^(range|checkbox|radio)$/.test(target.type);
  return target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
}
