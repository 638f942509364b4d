"use strict";

// The way round a report: the overview, the search, links and keys. Without this, the page is one long list that still reads.

const viewers = new Map([...document.querySelectorAll(".viewer[data-settings]")].map((root) => [root, new Viewer(root)]));
let activeViewer = null;

/** Only the viewers in sight, or nearly so, hold their values. */
const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) viewers.get(target).unload();
    else viewers.get(target).load().then(() => target.dispatchEvent(new Event("ready", { bubbles: true })));
  }
}, { rootMargin: "100%" });

for (const [root, viewer] of viewers) {
  sight.observe(root);
  for (const type of ["pointerenter", "focusin"]) root.addEventListener(type, () => (activeViewer = viewer));
}

function copy(text, button) {
  // Browsers keep their clipboard's interface from a page that comes over plain HTTP, as from many a CI server.
  const field = add(document.body, "textarea", { value: text, className: "offstage" });
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Not copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1200);
}

/** The overview of a report, which becomes a sidebar while one of its cases is open. */
class Overview {
  constructor(root) {
    this.root = root;
    this.rows = [...root.querySelectorAll("li")].map((item) => {
      const link = item.querySelector("a");
      return { item, link, section: document.getElementById(link.hash.slice(1)), words: item.textContent.toLowerCase() };
    });
    this.current = null;
    this.search = document.getElementById("search");
    this.failuresOnly = document.getElementById("failures-only");
    this.help = document.getElementById("help");
    document.getElementById("filters").hidden = false;
    document.getElementById("show-help").onclick = this.help.onclick = () => this.toggleHelp();
    this.search.oninput = this.failuresOnly.onchange = () => this.filter();
    this.search.onkeydown = ({ key }) => {
      if (key === "Enter") this.shown()[0]?.link.click();
      if (key === "Enter" || key === "Escape") this.search.blur();
    };
    addEventListener("hashchange", () => this.follow());
    addEventListener("ready", () => this.goToLinkedPixel());
    addEventListener("pin", ({ detail }) => history.replaceState(null, "", `#${this.current.section.id}${detail ? `@${detail}` : ""}`));
    document.body.classList.toggle("single", this.rows.length === 1);
    this.filter();
    this.follow();
  }

  shown() { return this.rows.filter(({ item }) => !item.hidden); }

  filter() {
    const wanted = this.search.value.toLowerCase().split(/\s+/);
    for (const { item, words } of this.rows)
      item.hidden = !wanted.every((word) => words.includes(word)) || (this.failuresOnly.checked && !item.matches(".failed li"));
    for (const group of this.root.querySelectorAll("section")) group.hidden = !group.querySelector("li:not([hidden])");
    document.getElementById("no-match").hidden = this.shown().length > 0;
  }

  /** Shows what the address names: #case-NAME, or #case-NAME@X,Y for a pixel of it. */
  follow() {
    const id = location.hash.slice(1).split("@")[0];
    const before = this.current;
    this.current = this.rows.length === 1 ? this.rows[0] : this.rows.find(({ section }) => section.id === id);
    for (const row of [before, this.current].filter(Boolean)) {
      row.section.classList.toggle("open", row === this.current);
      row.link.ariaCurrent = row === this.current ? "page" : null;
    }
    document.body.classList.toggle("in-case", Boolean(this.current));
    activeViewer = viewers.get(this.current?.section.querySelector(".viewer"));
    if (this.current) this.furnish(this.current.section);
    scrollTo(0, 0);
    (this.current ?? before)?.item.scrollIntoView({ block: "nearest" });
    this.goToLinkedPixel();
  }

  goToLinkedPixel() {
    const pixel = location.hash.match(/@(\d+),(\d+)$/);
    if (pixel && activeViewer?.painter) activeViewer.goTo(pixel.slice(1).map(Number));
  }

  /** Gives a case its buttons, when it is first opened. */
  furnish(section) {
    if (section.querySelector(".copy")) return;
    const copyButton = (parent, textContent, text) =>
      add(parent, "button", { className: "copy", textContent, onclick: ({ target }) => copy(text(), target) });
    const heading = section.querySelector(".heading");
    const commands = section.querySelector(".commands");
    if (commands) add(heading, "button", { textContent: "Commands ↓", onclick: () => commands.scrollIntoView() });
    copyButton(heading, "Copy link", () => location.href);
    for (const code of section.querySelectorAll(".commands code")) copyButton(code.parentElement, "Copy", () => code.textContent);
  }

  step(by) {
    const from = this.rows.indexOf(this.current);
    const onward = by > 0 ? this.rows.slice(from + 1) : this.rows.slice(0, Math.max(from, 0)).reverse();
    onward.find(({ item }) => !item.hidden)?.link.click();
  }

  toggleHelp() {
    if (this.help.open) this.help.close();
    else this.help.showModal();
  }

  /** Returns whether the key meant anything. */
  press(key) {
    const leave = () => (location.hash = "");
    const action = {
      j: () => this.step(1), k: () => this.step(-1), o: leave, Escape: leave,
      "/": () => this.search.focus(), f: () => this.failuresOnly.click(), "?": () => this.toggleHelp(),
    }[key];
    action?.();
    return Boolean(action);
  }
}

const overview = document.getElementById("overview") && new Overview(document.getElementById("overview"));

addEventListener("keydown", (event) => {
  // Many keyboards need AltGr for [ and ], and Windows reports that as Ctrl and Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey) || event.target === overview?.search) return;
  if (overview?.help.open && event.key !== "?") return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (activeViewer?.press(key) || overview?.press(key)) event.preventDefault();
});
