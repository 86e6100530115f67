// Starts the Studio.
import { render } from "preact";
import { takeKeyFromAddress } from "./server/session.js";
import { App } from "./shell/app.js";

takeKeyFromAddress();
// A link that is pasted into an open tab changes only the hash.
addEventListener("hashchange", takeKeyFromAddress);
render(<App />, document.getElementById("studio")!);
