"use strict";

// Puts a canvas, its controls and a readout in the place of a .viewer's still pictures.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const cssColor = ([r, g, b]) => `rgb(${r} ${g} ${b})`;
const linearFromSrgb = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const srgbFromLinear = (x) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const SRGB_STEPS = 16383;
const SRGB_BYTES = Uint8ClampedArray.from({ length: SRGB_STEPS + 1 }, (_, i) => 255 * srgbFromLinear(i / SRGB_STEPS));

/** What is the same for every viewer: the error maps' colours, and the names of pixels' outcomes and kinds. */
const LEGEND = JSON.parse(document.body.dataset.legend);
const NON_FINITE = LEGEND.outcomes.at(-1).color;

/** Turns one comparison's values into pictures. */
class Painter {
  constructor(settings, planes) {
    Object.assign(this, { settings, planes, painted: new Map() });
    this.channels = [..."RGBA"].filter((channel) => planes[`golden.${channel}`]);
  }

  /** A canvas with one of "golden", "capture", "failed", "difference" or "flip". */
  picture(role, look) {
    const key = JSON.stringify(look);
    if (this.painted.get(role)?.key !== key) {
      const [width, height] = this.settings.size;
      const pixels = new ImageData(width, height);
      const paint = this[role](look);
      pixels.data.fill(255);
      for (let i = 0; i < width * height; ++i) {
        const color = paint(i);
        pixels.data[4 * i] = color[0];
        pixels.data[4 * i + 1] = color[1];
        pixels.data[4 * i + 2] = color[2];
      }
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d").putImageData(pixels, 0, 0);
      this.painted.set(role, { key, canvas });
    }
    return this.painted.get(role).canvas;
  }

  /** From a value to a byte on the screen. There is no tone curve, which would hide differences. */
  encoder(stops) {
    const scale = 2 ** stops;
    const { encoding } = this.settings;
    const fromLinear = (x) => SRGB_BYTES[Math.round(clamp(x * scale, 0, 1) * SRGB_STEPS)];
    if (encoding === "linear") return fromLinear;
    if (encoding === "srgb" && stops !== 0) return (x) => fromLinear(linearFromSrgb(x));
    return encoding === "signed" ? (x) => 127.5 + 127.5 * scale * x : (x) => 255 * scale * x;
  }

  colors(side, { channel, exposure }) {
    const [r, g, b] = [...channel.padEnd(3, channel)].map((c) => this.planes[`${side}.${c}`]);
    const encode = channel === "A" ? (x) => 255 * x : this.encoder(exposure);
    const color = [0, 0, 0];
    return (i) => {
      if (!Number.isFinite(r[i] + g[i] + b[i])) return NON_FINITE;
      color[0] = encode(r[i]);
      color[1] = encode(g[i]);
      color[2] = encode(b[i]);
      return color;
    };
  }

  golden(look) { return this.colors("golden", look); }
  capture(look) { return this.colors("capture", look); }

  failed(look) {
    const golden = this.golden(look);
    const color = [0, 0, 0];
    return (i) => {
      const under = golden(i);
      const grey = Math.min(255, (under[0] + under[1] + under[2]) / 3);
      const outcome = LEGEND.outcomes[this.planes.outcome[i]];
      for (let c = 0; c < 3; ++c) color[c] = outcome.color[c] * (1 - outcome.shading + (outcome.shading * grey) / 255);
      return color;
    };
  }

  /** The largest difference in these channels at a pixel; with all the colours, in alpha too. */
  distance(channel) {
    const pairs = (channel === "RGB" ? this.channels : [channel]).map((c) => [this.planes[`golden.${c}`], this.planes[`capture.${c}`]]);
    return (i) => {
      let largest = 0;
      for (const pair of pairs) largest = Math.max(largest, Math.abs(pair[1][i] - pair[0][i]));
      return largest;
    };
  }

  static heat(error, gain) {
    const scale = 255 * 2 ** gain;
    return (i) => {
      const x = error(i);
      return Number.isFinite(x) ? LEGEND.magma[Math.min(255, Math.round(x * scale))] : NON_FINITE;
    };
  }

  difference({ channel, gain }) { return Painter.heat(this.distance(channel), gain); }
  flip({ gain }) { return Painter.heat((i) => this.planes.flip[i], gain); }

  /** In stops: the gain that brings all but the worst hundredth of the failed pixels within the key. */
  fittingGain(role, channel) {
    const error = role === "flip" ? (i) => this.planes.flip[i] : this.distance(channel);
    const anyFailed = this.failedPixels().length > 0;
    const pixels = anyFailed ? this.failedPixels() : Array.from(this.planes.flip.keys());
    const stride = Math.ceil(pixels.length / 20000);
    const errors = Float32Array.from(pixels.filter((_, n) => n % stride === 0), error).filter((x) => x > 0 && x < Infinity).sort();
    return errors.length ? -Math.ceil(Math.log2(errors[Math.floor(0.99 * errors.length)])) : 0;
  }

  failedPixels() {
    if (!this.failures) {
      this.failures = [];
      this.planes.outcome?.forEach((outcome, i) => LEGEND.outcomes[outcome].fails && this.failures.push(i));
    }
    return this.failures;
  }
}

/** The values at one pixel, as a table. */
class Readout {
  constructor(parent, title) {
    this.title = title;
    this.table = add(parent, "table", { className: `readout ${title}` });
  }

  show({ settings, planes, channels }, pixel, hint) {
    const [x, y] = pixel ?? [];
    const i = y * settings.size[0] + x;
    const outcome = pixel && planes.outcome && `${LEGEND.kinds[planes.kind[i]]}, ${LEGEND.outcomes[planes.outcome[i]].name}`;
    const facts = pixel ? [`${x + settings.origin[0]},${y + settings.origin[1]}`, outcome, `FLIP ${planes.flip[i].toFixed(2)}`] : [hint];
    this.table.replaceChildren();
    const caption = add(this.table, "caption");
    add(caption, "b", { textContent: this.title });
    caption.append(` ${facts.filter(Boolean).join(" · ")}`);

    const digits = Math.ceil((settings.bits + 1) * Math.log10(2));
    const spell = (value) => {
      if (settings.top && Number.isFinite(value)) return String(Math.round(value * settings.top));
      return settings.rounding && Number.isFinite(value) ? `≈${toDigits(value, digits)}` : spellFloat(value);
    };
    const change = (from, to) => {
      const sign = to > from ? "+" : "";
      if (settings.top) return sign + toDigits(Math.round((to - from) * settings.top), 5);
      const percent = (100 * (to - from)) / Math.abs(from);
      return sign + toDigits(to - from, settings.rounding ? 2 : 3) + (percent && Math.abs(percent) < 1000 ? ` (${toDigits(Math.abs(percent), 2)}%)` : "");
    };
    const rows = [[settings.names[0], (from) => spell(from)], [settings.names[1], (_, to) => spell(to)], ["Difference", change]];
    for (const [name, cell] of rows) {
      const row = this.table.insertRow();
      add(row, "th", { textContent: name });
      for (const channel of channels) {
        const textContent = pixel ? cell(planes[`golden.${channel}`][i], planes[`capture.${channel}`][i]) : "";
        add(row, "td", { textContent, title: textContent }).dataset.channel = channel;
      }
    }
  }
}

class Viewer {
  /** The view that was last chosen stays chosen from case to case. */
  static chosenView = null;

  constructor(root) {
    this.root = root;
    this.settings = JSON.parse(root.dataset.settings);
    const { names, counts, exposure, channel } = this.settings;
    this.views = {
      ...(counts && { failed: "Failed pixels" }),
      wipe: "Wipe", flicker: "Flicker", beside: "Side by side",
      golden: names[0], capture: names[1], difference: "Difference", flip: "FLIP",
    };
    Object.assign(this, { exposure, channel, gains: counts ? {} : { flip: 0 }, wipe: 0.5, pinned: null, pointed: null });
    this.view = counts?.some((count, o) => count && LEGEND.outcomes[o].fails) ? "failed" : "wipe";
    /** Null while the picture is fitted to the canvas; else the pixel in the middle, and the scale. */
    this.camera = null;
  }

  async load() {
    const loading = (this.loading = readPlanes(this.root.querySelector(".values")));
    try {
      const planes = await loading;
      if (this.loading !== loading) return;
      this.painter = new Painter(this.settings, planes);
    } catch (error) {
      this.problem ??= add(this.root, "p", { className: "problem", textContent: `These are still pictures, since ${error.message}.` });
      return;
    }
    if (!this.canvas) this.build();
    this.choose(Viewer.chosenView in this.views ? Viewer.chosenView : this.view);
  }

  /** Lets the values go, so that a walk through hundreds of cases takes no more memory than one. */
  unload() {
    this.loading = this.painter = null;
    clearInterval(this.flicker);
  }

  build() {
    this.root.classList.add("live");
    const tools = add(this.root, "div", { className: "tools" });
    const group = (name) => add(tools, "div", { className: `group ${name}`, role: "group", ariaLabel: name });
    const button = (parent, textContent, title, onclick) => add(parent, "button", { textContent, title, onclick });

    const views = group("views");
    this.viewButtons = Object.entries(this.views).map(([view, name], n) =>
      Object.assign(button(views, name, `Key ${n + 1}`, () => this.choose((Viewer.chosenView = view))), { value: view }));
    const channels = group("channels");
    this.channelButtons = ["RGB", ...this.painter.channels].map((channel) =>
      Object.assign(button(channels, channel, "Key C", () => this.set({ channel })), { value: channel }));
    const zoom = group("zoom");
    button(zoom, "−", "Zoom out: key -, or Ctrl and the wheel", () => this.zoomBy(0.5));
    this.zoomLabel = button(zoom, "", "Actual size", () => this.zoomBy(1 / this.placement().scale));
    button(zoom, "+", "Zoom in: key +, or Ctrl and the wheel", () => this.zoomBy(2));
    button(zoom, "Fit", "Key 0", () => this.set({ camera: null }));
    button(zoom, "Worst pixel", "Key W", () => this.showWorst());

    const stage = add(this.root, "div", { className: "stage" });
    this.canvas = add(stage, "canvas", { tabIndex: 0, ariaLabel: "The pictures. Arrow keys move the pinned pixel." });
    this.listenToPointer();
    new ResizeObserver(() => this.draw()).observe(stage);

    const scales = add(this.root, "div", { className: "scales" });
    const slider = (name, title, set, fit) => {
      const label = add(scales, "label", { className: `slider ${name.toLowerCase()}`, textContent: name, title });
      const input = add(label, "input", { type: "range", min: -16, max: 16, step: 0.5, oninput: () => set(input.valueAsNumber) });
      const output = add(label, "output");
      button(label, "Auto", "", fit);
      return (stops, text, isShown) => {
        Object.assign(input, { min: Math.min(input.min, stops), max: Math.max(input.max, stops), value: stops });
        output.value = text;
        label.hidden = !isShown;
      };
    };
    this.showExposure = slider("Exposure", "Keys [ and ]. Auto exposes for the pinned pixel, if there is one.",
      (exposure) => this.set({ exposure }), () => this.fitExposure());
    this.showGain = slider("Gain", "Keys [ and ]", (gain) => this.setGain(gain), () => this.setGain(undefined));
    this.key = add(scales, "div", { className: "key" });

    const readouts = add(this.root, "div", { className: "readouts" });
    this.pointerReadout = new Readout(readouts, "pointer");
    this.pinnedReadout = new Readout(readouts, "pinned");
  }

  listenToPointer() {
    const { canvas } = this;
    const isOnWipe = (event) => this.view === "wipe" && Math.abs(event.offsetX - this.wipe * canvas.clientWidth) < 12;
    let drag = null;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      drag = { x: event.offsetX, y: event.offsetY, from: this.placement(), wipes: isOnWipe(event), moved: false };
    };
    canvas.onpointermove = (event) => {
      if (!this.painter) return;
      if (drag) drag.moved ||= Math.hypot(event.offsetX - drag.x, event.offsetY - drag.y) > 3;
      if (drag?.moved && drag.wipes) {
        this.set({ wipe: clamp(event.offsetX / canvas.clientWidth, 0, 1) });
      } else if (drag?.moved) {
        const { x, y, scale } = drag.from;
        this.set({ camera: { x: x - (event.offsetX - drag.x) / scale, y: y - (event.offsetY - drag.y) / scale, scale } });
      }
      canvas.style.cursor = (drag ? drag.wipes : isOnWipe(event)) ? "ew-resize" : drag?.moved ? "grabbing" : "";
      this.pointed = this.pixelAt(event) ?? this.pointed;
      this.read();
    };
    canvas.onpointerup = (event) => {
      if (drag && !drag.moved) this.pin(String(this.pixelAt(event)) === String(this.pinned) ? null : this.pixelAt(event));
      drag = null;
    };
    canvas.onpointercancel = () => (drag = null);
    // The wheel alone scrolls the page. Browsers report a pinch on a touchpad as the wheel with Ctrl.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(2 ** clamp(-event.deltaY / 60, -0.5, 0.5), this.pointAt(event));
    }, { passive: false });
  }

  /** Returns whether the key meant anything. */
  press(key) {
    if (!this.painter) return false;
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
    const brighten = (stops) => (this.showsHeat() ? this.setGain(this.gain() + stops) : this.set({ exposure: this.exposure + stops }));
    const nextChannel = this.channelButtons.findIndex((button) => button.value === this.channel) + 1;
    const action = {
      "+": () => this.zoomBy(2), "=": () => this.zoomBy(2), "-": () => this.zoomBy(0.5), 0: () => this.set({ camera: null }),
      "[": () => brighten(-1), "]": () => brighten(1),
      w: () => this.showWorst(),
      c: () => this.channelButtons[nextChannel % this.channelButtons.length].click(),
      Escape: this.pinned && (() => this.pin(null)),
    }[key];
    if (action) action();
    else if (this.viewButtons[key - 1]) this.viewButtons[key - 1].click();
    else if (step && this.pinned && document.activeElement === this.canvas) this.pin(this.pinned.map((at, axis) => at + step[axis]));
    else return false;
    return true;
  }

  set(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  choose(view) {
    clearInterval(this.flicker);
    if (view === "flicker") this.flicker = setInterval(() => this.set({ showsCapture: !this.showsCapture }), 450);
    this.set({ view });
  }

  pin(pixel) {
    this.set({ pinned: pixel && pixel.map((at, axis) => clamp(at, 0, this.settings.size[axis] - 1)) });
    const detail = this.pinned?.map((at, axis) => at + this.settings.origin[axis]);
    this.root.dispatchEvent(new CustomEvent("pin", { bubbles: true, detail }));
  }

  /** Pins a pixel, counted as in the files, and goes close to it. */
  goTo(pixelInFile) {
    this.pin(pixelInFile.map((at, axis) => at - this.settings.origin[axis]));
    this.set({ camera: { x: this.pinned[0] + 0.5, y: this.pinned[1] + 0.5, scale: 24 } });
  }

  showWorst() {
    this.goTo(this.settings.worst.map((at, axis) => at + this.settings.origin[axis]));
    this.canvas.focus();
  }

  fitExposure() {
    const i = this.pinned && this.pinned[1] * this.settings.size[0] + this.pinned[0];
    const values = this.pinned ? ["golden", "capture"].flatMap((side) => [..."RGB"].map((c) => this.painter.planes[`${side}.${c}`][i])) : [];
    const brightest = Math.max(...values.filter(Number.isFinite).map(this.settings.encoding === "srgb" ? linearFromSrgb : Math.abs));
    this.set({ exposure: brightest > 0 ? -Math.ceil(2 * Math.log2(brightest / 0.8)) / 2 : this.settings.exposure });
  }

  showsHeat() { return this.view === "difference" || this.view === "flip"; }
  gain() { return (this.gains[this.view] ??= this.painter.fittingGain(this.view, this.channel)); }
  setGain(gain) { this.set({ gains: { ...this.gains, [this.view]: gain } }); }

  paneWidth() { return this.canvas.clientWidth / (this.view === "beside" ? 2 : 1); }

  placement() {
    const [width, height] = this.settings.size;
    return this.camera ?? { x: width / 2, y: height / 2, scale: Math.min(this.paneWidth() / width, this.canvas.clientHeight / height) };
  }

  pointAt({ offsetX, offsetY }) {
    const { x, y, scale } = this.placement();
    return [x + ((offsetX % this.paneWidth()) - this.paneWidth() / 2) / scale, y + (offsetY - this.canvas.clientHeight / 2) / scale];
  }

  pixelAt(event) {
    const pixel = this.pointAt(event).map(Math.floor);
    return pixel.every((at, axis) => at >= 0 && at < this.settings.size[axis]) ? pixel : null;
  }

  /** The point `about` stays where it is on the screen. */
  zoomBy(factor, about = this.pinned?.map((at) => at + 0.5)) {
    const from = this.placement();
    const scale = clamp(from.scale * factor, 1 / 64, 256);
    const [x, y] = about ?? [from.x, from.y];
    this.set({ camera: { x: x + ((from.x - x) * from.scale) / scale, y: y + ((from.y - y) * from.scale) / scale, scale } });
  }

  read() {
    this.pointerReadout.title = this.pointed ? "pointer" : "worst";
    this.pointerReadout.show(this.painter, this.pointed ?? this.settings.worst);
    this.pinnedReadout.show(this.painter, this.pinned, "Click a pixel to pin it. Drag to move; Ctrl and the wheel to zoom.");
  }

  showKey() {
    this.key.replaceChildren();
    const swatch = (color, text) => {
      const entry = add(this.key, "span", { textContent: text });
      entry.prepend(Object.assign(document.createElement("i"), { style: `background: ${cssColor(color)}` }));
    };
    const { counts, top, rounding } = this.settings;
    if (this.view === "failed") {
      LEGEND.outcomes.forEach(({ color, name }, o) => counts[o] && swatch(color, `${counts[o].toLocaleString("en")} ${name}`));
    } else if (this.showsHeat()) {
      const isInCodes = top && this.view === "difference";
      const ramp = LEGEND.magma.filter((_, i) => i % 15 === 0).map(cssColor);
      this.key.append("0");
      add(this.key, "i", { className: "ramp", style: `background: linear-gradient(to right, ${ramp})` });
      this.key.append(`${toDigits((isInCodes ? top : 1) / 2 ** this.gain(), 3)}${isInCodes ? ` of ${top}` : ""} or more`);
    }
    if (this.view !== "failed" && counts?.at(-1)) swatch(NON_FINITE, LEGEND.outcomes.at(-1).name);
    if (rounding) {
      add(this.key, "span", {
        className: "rounding", textContent: `≈ is within ${toDigits(100 * rounding, 1)}%`,
        title: "Values were rounded to keep this page small. Which pixels failed is exact. With --report-folder, so is every value.",
      });
    } else if (top) {
      add(this.key, "span", { className: "rounding", textContent: `Values are of ${top}` });
    }
  }

  showControls() {
    for (const button of this.viewButtons) button.ariaPressed = button.value === this.view;
    for (const button of this.channelButtons) button.ariaPressed = button.value === this.channel;
    this.zoomLabel.textContent = `${Math.round(100 * this.placement().scale)}%`;
    this.showExposure(this.exposure, `${this.exposure > 0 ? "+" : ""}${this.exposure} EV`, !this.showsHeat());
    const gain = this.showsHeat() ? this.gain() : 0;
    this.showGain(gain, `×${toDigits(2 ** gain, 4)}`, this.showsHeat());
    this.showKey();
    this.read();
  }

  draw() {
    if (!this.painter || !this.canvas.clientWidth) return;
    this.showControls();
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.canvas, { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) });
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    if (this.view === "wipe" || this.view === "beside") {
      const split = this.view === "wipe" ? this.wipe * width : width / 2;
      this.drawPane(context, "golden", 0, split, 0);
      this.drawPane(context, "capture", split, width, this.view === "beside" ? split : 0);
      context.fillStyle = "white";
      context.shadowColor = "black";
      context.shadowBlur = 3;
      context.fillRect(split - 1, 0, 2, height);
      if (this.view === "wipe") context.fillRect(split - 12, height - 18, 24, 12);
    } else {
      this.drawPane(context, this.view === "flicker" ? (this.showsCapture ? "capture" : "golden") : this.view, 0, width, 0);
    }
  }

  /** Draws between two columns of the canvas. The pane's own left edge is at `offset`. */
  drawPane(context, role, from, to, offset) {
    const { x, y, scale } = this.placement();
    const [width, height] = this.settings.size;
    const left = offset + this.paneWidth() / 2 - x * scale;
    const top = this.canvas.clientHeight / 2 - y * scale;
    const square = ([column, row], side) => [left + (column + 0.5) * scale - side / 2, top + (row + 0.5) * scale - side / 2, side, side];
    const look = this.showsHeat() ? { channel: this.channel, gain: this.gain() } : { channel: this.channel, exposure: this.exposure };

    context.save();
    context.beginPath();
    context.rect(from, 0, to - from, this.canvas.clientHeight);
    context.clip();
    context.imageSmoothingEnabled = scale * devicePixelRatio < 1;
    context.drawImage(this.painter.picture(role, look), left, top, width * scale, height * scale);
    Object.assign(context, { strokeStyle: "#666", lineWidth: 1 }).strokeRect(left - 0.5, top - 0.5, width * scale + 1, height * scale + 1);
    // A few stray pixels would be lost in the whole picture.
    if (role === "failed" && scale < 3 && this.painter.failedPixels().length < 2000) {
      for (const i of this.painter.failedPixels()) {
        context.fillStyle = cssColor(LEGEND.outcomes[this.painter.planes.outcome[i]].color);
        context.fillRect(...square([i % width, Math.floor(i / width)], 3));
      }
    }
    for (const [pixel, color] of [[this.settings.worst, "white"], [this.pinned, "#3dffc0"]]) {
      if (!pixel) continue;
      for (const [strokeStyle, lineWidth] of [["black", 3.5], [color, 1.5]])
        Object.assign(context, { strokeStyle, lineWidth }).strokeRect(...square(pixel, Math.max(scale + 4, 11)));
    }

    context.font = "13px system-ui, sans-serif";
    const labelWidth = context.measureText(this.views[role]).width + 14;
    const labelLeft = from > 0 ? to - labelWidth : 0;
    context.fillStyle = "#000b";
    context.fillRect(labelLeft, 0, labelWidth, 24);
    context.fillStyle = "white";
    context.fillText(this.views[role], labelLeft + 7, 17);
    context.restore();
  }
}
