// How a page is laid out: its bar of tools, its titled sections, and lists of facts.
import { type ComponentChildren, Fragment } from "preact";

interface Titled {
  title: string;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

/** Its children lie in a row: `.side` is a panel, `.stage` takes the rest, and `.sheet` scrolls. */
export function Page({ title, tools, children }: Titled) {
  return (
    <>
      <header class="toolbar">
        <h1>{title}</h1>
        {tools}
      </header>
      <div class="page">{children}</div>
    </>
  );
}

export function Section({ title, tools, children }: Titled) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** Those that are null or undefined are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of)
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
